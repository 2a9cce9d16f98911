package io.millrace.connectors.row.type;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/** A growing byte buffer that writes numbers in ClickHouse's order, little end first. */
public final class Bytes {
  private static final VarHandle SHORT = view(short[].class);
  private static final VarHandle INT = view(int[].class);
  private static final VarHandle LONG = view(long[].class);

  private byte[] array;
  private int size;

  public Bytes(int capacity) {
    array = new byte[capacity];
  }

  private static VarHandle view(Class<?> type) {
    return MethodHandles.byteArrayViewVarHandle(type, ByteOrder.LITTLE_ENDIAN);
  }

  /** The backing array, which the next write may replace. */
  public byte[] array() {
    return array;
  }

  public int size() {
    return size;
  }

  public void truncate(int newSize) {
    size = newSize;
  }

  public byte[] toArray() {
    return Arrays.copyOf(array, size);
  }

  /** Adds {@code count} bytes of undefined content, and returns where they begin. */
  public int extend(int count) {
    int at = size;
    if (count > array.length - at) {
      grow(count);
    }
    size = at + count;
    return at;
  }

  private void grow(int count) {
    int needed = Math.addExact(size, count);
    array = Arrays.copyOf(array, Math.max(needed, array.length + array.length / 2));
  }

  public void putByte(int value) {
    int at = extend(1);
    array[at] = (byte) value;
  }

  public void putInt(int value) {
    int at = extend(4);
    INT.set(array, at, value);
  }

  public void putLong(long value) {
    int at = extend(8);
    LONG.set(array, at, value);
  }

  /** Writes the low {@code width} bytes of a number, where the width is 1, 2, 4 or 8. */
  public void putSized(long value, int width) {
    int at = extend(8);
    LONG.set(array, at, value);
    size = at + width;
  }

  public void putZeros(int count) {
    int at = extend(count);
    Arrays.fill(array, at, at + count, (byte) 0);
  }

  public void put(byte[] source, int from, int length) {
    int at = extend(length);
    System.arraycopy(source, from, array, at, length);
  }

  public void put(byte[] source) {
    put(source, 0, source.length);
  }

  public void putVarint(long value) {
    long rest = value;
    while ((rest & ~0x7FL) != 0) {
      putByte((int) rest | 0x80);
      rest >>>= 7;
    }
    putByte((int) rest);
  }

  /** Writes a ClickHouse string: the length, then the bytes. */
  public void putString(byte[] source, int from, int length) {
    putVarint(length);
    put(source, from, length);
  }

  public void putString(String text) {
    byte[] bytes = text.getBytes(UTF_8);
    putString(bytes, 0, bytes.length);
  }

  public static short getShort(byte[] source, int at) {
    return (short) SHORT.get(source, at);
  }

  public static int getInt(byte[] source, int at) {
    return (int) INT.get(source, at);
  }

  public static long getLong(byte[] source, int at) {
    return (long) LONG.get(source, at);
  }

  public static void setInt(byte[] target, int at, int value) {
    INT.set(target, at, value);
  }

  public static void setLong(byte[] target, int at, long value) {
    LONG.set(target, at, value);
  }

  public static long getVarint(byte[] source, int at) {
    long value = 0;
    for (int next = at, shift = 0; ; shift += 7) {
      byte part = source[next++];
      value |= (part & 0x7FL) << shift;
      if (part >= 0) {
        return value;
      }
    }
  }

  public static int skipVarint(byte[] source, int at) {
    int next = at;
    while (source[next] < 0) {
      next++;
    }
    return next + 1;
  }

  /** Returns where the ClickHouse string at {@code at} ends. */
  public static int skipString(byte[] source, int at) {
    byte first = source[at];
    return first >= 0 ? at + 1 + first : skipVarint(source, at) + (int) getVarint(source, at);
  }
}
