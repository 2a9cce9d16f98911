package io.millrace.job.state;

import io.millrace.connectors.row.Refusal;
import io.millrace.connectors.row.type.Bytes;
import java.util.Arrays;

/**
 * Up to 256 byte strings, each in a numbered slot, packed end to end. Ids that are close share a
 * page, so they share an object on the heap and a value in RocksDB. Entries are named by their
 * index, in the order of their slots.
 */
public final class Page {
  private static final int FORMAT = 1;
  private static final int OBJECTS = 80;

  private byte[] slots = new byte[1];
  private int[] ends = new int[1];
  private byte[] data = new byte[0];
  private int count;

  public int count() {
    return count;
  }

  /** The index of a slot's entry, or if there is none, -1 less the index that it would get. */
  public int find(int slot) {
    if (slot < count && slot(slot) == slot) {
      return slot;
    }
    int low = count > 0 && slot(count - 1) < slot ? count : 0;
    int high = count - 1;
    while (low <= high) {
      int middle = (low + high) >>> 1;
      if (slot(middle) == slot) {
        return middle;
      } else if (slot(middle) < slot) {
        low = middle + 1;
      } else {
        high = middle - 1;
      }
    }
    return -1 - low;
  }

  public int slot(int index) {
    return slots[index] & 0xFF;
  }

  /** The array that holds the entries, which the next change may replace. */
  public byte[] data() {
    return data;
  }

  public int start(int index) {
    return index == 0 ? 0 : ends[index - 1];
  }

  public int end(int index) {
    return ends[index];
  }

  /** Gives a slot an entry of this length, and returns where in {@link #data} to write it. */
  public int allot(int slot, int length) {
    int index = find(slot);
    if (index < 0) {
      index = -1 - index;
      insert(index, slot);
    }
    resize(index, length);
    return start(index);
  }

  public void put(int slot, byte[] source, int from, int to) {
    int at = allot(slot, to - from);
    System.arraycopy(source, from, data, at, to - from);
  }

  public void remove(int index) {
    resize(index, 0);
    count--;
    System.arraycopy(slots, index + 1, slots, index, count - index);
    System.arraycopy(ends, index + 1, ends, index, count - index);
  }

  private void insert(int index, int slot) {
    if (count == slots.length) {
      slots = Arrays.copyOf(slots, Math.min(256, 4 * count));
      ends = Arrays.copyOf(ends, slots.length);
    }
    if (index < count) {
      System.arraycopy(slots, index, slots, index + 1, count - index);
      System.arraycopy(ends, index, ends, index + 1, count - index);
    }
    slots[index] = (byte) slot;
    ends[index] = start(index);
    count++;
  }

  private void resize(int index, int length) {
    int growth = length - (ends[index] - start(index));
    if (growth == 0) {
      return;
    }
    int size = ends[count - 1];
    if (size + growth > data.length) {
      // Room for as many entries of the present mean size as there is room for slots.
      long expected = (long) (size + growth) * slots.length / count;
      data = Arrays.copyOf(data, (int) Math.min(expected + size / 16, size + growth + (1L << 16)));
    }
    if (ends[index] < size) {
      System.arraycopy(data, ends[index], data, ends[index] + growth, size - ends[index]);
    }
    for (int i = index; i < count; i++) {
      ends[i] += growth;
    }
  }

  /** About how much heap it takes. */
  public int heapSize() {
    return OBJECTS + 5 * slots.length + data.length;
  }

  /** The format, the count less one, each entry's slot and length, and then the entries. */
  byte[] toBytes(Bytes scratch) {
    scratch.truncate(0);
    scratch.putByte(FORMAT);
    scratch.putByte(count - 1);
    for (int i = 0; i < count; i++) {
      scratch.putByte(slots[i]);
      scratch.putVarint((long) ends[i] - start(i));
    }
    scratch.put(data, 0, start(count));
    return scratch.toArray();
  }

  static Page of(byte[] bytes) {
    if (bytes[0] != FORMAT) {
      throw Refusal.newerState("page", bytes[0]);
    }
    Page page = new Page();
    page.count = (bytes[1] & 0xFF) + 1;
    page.slots = new byte[page.count];
    page.ends = new int[page.count];
    int at = 2;
    for (int i = 0; i < page.count; i++) {
      page.slots[i] = bytes[at];
      page.ends[i] = page.start(i) + (int) Bytes.getVarint(bytes, at + 1);
      at = Bytes.skipVarint(bytes, at + 1);
    }
    page.data = Arrays.copyOfRange(bytes, at, bytes.length);
    return page;
  }
}
