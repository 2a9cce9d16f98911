package io.millrace.connectors.clickhouse.writer;

import io.millrace.connectors.row.Rows;
import io.millrace.connectors.row.RowsBuilder;
import io.millrace.connectors.row.type.Bytes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;

/**
 * Holds back a block's rows, and gives them in the order of their paths. ClickHouse sorts an insert
 * in any case, but does it in half the time if it is made of sorted runs.
 */
final class PathOrder {
  /** More than the rows of a block and of the largest run after it. */
  private static final int INDEX_BITS = 23;

  /** A path has only digits, slashes and minus signs, so four bits tell its characters apart. */
  private static final int CHARACTERS = (Long.SIZE - 1 - INDEX_BITS) / 4;

  /** Longer paths are left to ClickHouse. */
  private static final int DEEPEST = 200;

  private final List<Rows> held = new ArrayList<>();
  private int count;
  private Rows[] homes = new Rows[0];
  private int[] starts = new int[0];

  /** Some characters of a row's path, above the row's index. */
  private long[] keys = new long[0];

  void add(Rows rows) {
    held.add(rows);
    count += rows.count();
  }

  /** Passes on the rows in runs that fit a processor's cache. */
  void drainTo(Consumer<Rows> out) {
    if (held.isEmpty()) {
      return;
    }
    homes = new Rows[count];
    starts = new int[count];
    keys = new long[count];
    int index = 0;
    for (Rows rows : held) {
      for (int row = 0; row < rows.size(); row = rows.end(row), index++) {
        homes[index] = rows;
        starts[index] = row;
        keys[index] = index;
      }
    }
    sort(0, count, 0);
    RowsBuilder sorted = new RowsBuilder(held.get(0).table());
    for (long key : keys) {
      sorted.copy(homes[index(key)], starts[index(key)]);
      if (sorted.isFull()) {
        sorted.drainTo(out);
      }
    }
    sorted.drainTo(out);
    held.clear();
    count = 0;
  }

  private static int index(long key) {
    return (int) key & ((1 << INDEX_BITS) - 1);
  }

  /** Sorts rows whose paths agree up to a depth. Those of one path keep their order. */
  private void sort(int from, int to, int depth) {
    for (int i = from; i < to; i++) {
      keys[i] = characters(index(keys[i]), depth) << INDEX_BITS | index(keys[i]);
    }
    Arrays.sort(keys, from, to);
    for (int first = from, end; first < to; first = end) {
      long shared = keys[first] >> INDEX_BITS;
      end = first + 1;
      while (end < to && keys[end] >> INDEX_BITS == shared) {
        end++;
      }
      if (end - first > 1 && (shared & 0xF) != 0 && depth < DEEPEST) {
        sort(first, end, depth + CHARACTERS);
      }
    }
  }

  /** Past the path's end they are 0. */
  private long characters(int index, int depth) {
    byte[] data = homes[index].data();
    int path = homes[index].values(starts[index]);
    int from = Bytes.skipVarint(data, path) + depth;
    int length = Math.min(CHARACTERS, Bytes.skipString(data, path) - from);
    long packed = 0;
    for (int i = 0; i < length; i++) {
      packed = packed << 4 | ((data[from + i] - ',') & 0xF);
    }
    return packed << (4 * (CHARACTERS - length));
  }
}
