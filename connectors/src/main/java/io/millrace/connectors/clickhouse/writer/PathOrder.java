package io.millrace.connectors.clickhouse.writer;

import io.millrace.connectors.row.Rows;
import io.millrace.connectors.row.Table;
import io.millrace.connectors.row.type.Bytes;
import java.util.Arrays;
import java.util.function.BiConsumer;

/**
 * Holds back a block's rows, and gives them in the order of their paths' first characters.
 * ClickHouse sorts an insert in any case, but needs a third less time if it is made of such runs.
 * Sorting by the whole path would save it little more.
 */
final class PathOrder {
  /** A path has only digits, slashes and minus signs, so four bits tell its characters apart. */
  static final int CHARACTERS = 11;

  private static final int INDEX_BITS = Long.SIZE - 4 * CHARACTERS;
  private static final int DIGIT_BITS = 11;

  /** Rows are passed on so many at once, which fit a processor's cache. */
  private static final int SLICE = 512;

  private static final int CACHE_LINE = 64;

  private final Table table;
  private final Bytes held = new Bytes(0);
  private int count;

  /** Only so that the reads of {@link #prefetch} are not optimised away. */
  @SuppressWarnings("unused")
  private int sum;

  PathOrder(Table table) {
    this.table = table;
  }

  void add(Rows rows) {
    held.put(rows.data());
    count += rows.count();
  }

  /**
   * Passes on where the rows begin, a slice at a time. Equal ones keep their order. Their array has
   * room to spare, so its size does not tell where they end.
   */
  void drainTo(BiConsumer<Rows, int[]> out) {
    Rows rows = new Rows(table, held.array(), count, 0);
    int[] order = order(rows);
    for (int from = 0; from < count; from += SLICE) {
      int[] slice = Arrays.copyOfRange(order, from, Math.min(count, from + SLICE));
      prefetch(slice);
      out.accept(rows, slice);
    }
    held.truncate(0);
    count = 0;
  }

  private static int[] order(Rows rows) {
    int[] starts = rows.starts();
    // Few rows are not worth the counters of a sort, and too many have no room for their indexes.
    if (starts.length < 1 << DIGIT_BITS || starts.length > 1 << INDEX_BITS) {
      return starts;
    }
    // For each row, its characters above its index.
    long[] keys = new long[starts.length];
    for (int i = 0; i < keys.length; i++) {
      keys[i] = characters(rows.data(), rows.values(starts[i])) << INDEX_BITS | i;
    }
    long[] sorted = sort(keys);
    int[] order = new int[starts.length];
    for (int i = 0; i < order.length; i++) {
      order[i] = starts[(int) sorted[i] & ((1 << INDEX_BITS) - 1)];
    }
    return order;
  }

  /** A short loop overlaps its waits for memory. */
  private void prefetch(int[] rows) {
    byte[] data = held.array();
    int last = held.size() - 1;
    int read = 0;
    for (int row : rows) {
      read += data[row];
      read += data[Math.min(last, row + CACHE_LINE)] + data[Math.min(last, row + 2 * CACHE_LINE)];
    }
    sum = read;
  }

  /** A radix sort from the lowest digit up. Unlike one that compares, it mispredicts no branch. */
  private static long[] sort(long[] keys) {
    long[] from = keys;
    long[] to = new long[keys.length];
    int mask = (1 << DIGIT_BITS) - 1;
    for (int shift = INDEX_BITS; shift < Long.SIZE; shift += DIGIT_BITS) {
      int[] next = new int[mask + 2];
      for (long key : from) {
        next[((int) (key >>> shift) & mask) + 1]++;
      }
      for (int digit = 1; digit <= mask; digit++) {
        next[digit] += next[digit - 1];
      }
      for (long key : from) {
        to[next[(int) (key >>> shift) & mask]++] = key;
      }
      long[] spare = from;
      from = to;
      to = spare;
    }
    return from;
  }

  /** Past the path's end they are 0. */
  private static long characters(byte[] data, int path) {
    int from = Bytes.skipVarint(data, path);
    int length = Math.min(CHARACTERS, Bytes.skipString(data, path) - from);
    long packed = 0;
    for (int i = 0; i < length; i++) {
      packed = packed << 4 | ((data[from + i] - ',') & 0xF);
    }
    return packed << (4 * (CHARACTERS - length));
  }
}
