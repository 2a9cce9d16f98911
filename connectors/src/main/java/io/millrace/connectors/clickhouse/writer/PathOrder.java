package io.millrace.connectors.clickhouse.writer;

import io.millrace.connectors.row.Rows;
import io.millrace.connectors.row.RowsBuilder;
import io.millrace.connectors.row.type.Bytes;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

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

  private final List<Rows> held = new ArrayList<>();
  private int count;

  void add(Rows rows) {
    held.add(rows);
    count += rows.count();
  }

  /** Passes on the rows in runs that fit a processor's cache. Equal ones keep their order. */
  void drainTo(Consumer<Rows> out) {
    // Few rows are not worth the counters of a sort, and too many have no room for their indexes.
    if (count < 1 << DIGIT_BITS || count > 1 << INDEX_BITS) {
      held.forEach(out);
    } else {
      drainSortedTo(out);
    }
    held.clear();
    count = 0;
  }

  private void drainSortedTo(Consumer<Rows> out) {
    // For each row, its characters above its index; and by index, its run above its place there.
    long[] keys = new long[count];
    long[] places = new long[count];
    for (int run = 0, index = 0; run < held.size(); run++) {
      Rows rows = held.get(run);
      for (int row = 0; row < rows.size(); row = rows.end(row), index++) {
        keys[index] = characters(rows.data(), rows.values(row)) << INDEX_BITS | index;
        places[index] = (long) run << 32 | row;
      }
    }
    RowsBuilder sorted = new RowsBuilder(held.get(0).table());
    for (long key : sort(keys)) {
      long place = places[(int) key & ((1 << INDEX_BITS) - 1)];
      sorted.copy(held.get((int) (place >> 32)), (int) place);
      if (sorted.isFull()) {
        sorted.drainTo(out);
      }
    }
    sorted.drainTo(out);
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
