package io.millrace.job.dedup;

import io.millrace.connectors.row.Rows;
import io.millrace.connectors.row.RowsBuilder;
import io.millrace.connectors.row.Table;
import io.millrace.connectors.row.type.BadValue;
import io.millrace.connectors.row.type.Bytes;
import io.millrace.job.state.Entries;
import io.millrace.job.state.Keys;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Last wins for a Kafka table. For each key it remembers a byte that is 1 if the key is deleted,
 * the {@code compare} value, and for a live key its placement and what a partial upsert merges
 * into.
 *
 * <p>A delete with a {@code compare} value is remembered, so that an older row stays out. One
 * without always wins, and any row may follow it.
 */
final class LastWins implements Winners {
  private static final int LIVE = 0;
  private static final int GONE = 1;

  private final Table table;
  private final RowKeys keys;
  private final Entries entries;
  private final int compare;
  private final @Nullable ValueOrder order;
  private final @Nullable Merger merger;
  private final Rejects rejects;
  private final Bytes entry = new Bytes(0);

  /** Takes a row that cannot be merged. */
  interface Rejects {
    void add(Rows rows, int row, String reason);
  }

  LastWins(Table table, Entries entries, Rejects rejects) {
    String column = table.rule().compare();
    this.table = table;
    this.keys = new RowKeys(table);
    this.entries = entries;
    this.rejects = rejects;
    this.compare = column == null ? -1 : table.indexOf(column);
    this.order = column == null ? null : ValueOrder.of(table.type(compare));
    this.merger = table.rule().partial() ? new Merger(table) : null;
  }

  /** If not, the versions alone decide. */
  static boolean needsEntries(Table table) {
    return table.hasPlacement() || table.rule().compare() != null || table.rule().partial();
  }

  @Override
  public void accept(Rows rows, RowsBuilder out) {
    Keys all = keys.keysOf(rows);
    for (int index = 0, row = 0; row < rows.size(); index++, row = rows.end(row)) {
      entries.moveTo(all, index);
      accept(rows, row, out);
    }
  }

  private void accept(Rows rows, int row, RowsBuilder out) {
    byte[] data = rows.data();
    boolean known = entries.isFound();
    boolean live = known && entries.data()[entries.start()] == LIVE;
    int keyEnd = rows.keyEnd(row);
    entry.truncate(0);
    entry.putByte(rows.isTombstone(row) ? GONE : LIVE);
    if (order != null && keyEnd < rows.end(row)) {
      int at = table.skip(data, keyEnd, table.keyCount(), compare);
      if (known && order.compare(data, at, entries.data(), entries.start() + 1) < 0) {
        return;
      }
      entry.put(data, at, table.type(compare).skip(data, at) - at);
    }
    if (rows.isTombstone(row)) {
      delete(rows, row, live, out);
    } else if (merger == null) {
      store(rows, row, live, out);
    } else {
      try {
        int from = live ? placementEnd(entries.data(), storedPlacement()) : 0;
        store(
            merger.merge(rows, row, live ? entries.data() : data, from, live ? entries.end() : 0),
            0,
            live,
            out);
      } catch (BadValue e) {
        rejects.add(rows, row, e.reason());
      }
    }
  }

  private void delete(Rows rows, int row, boolean live, RowsBuilder out) {
    if (live) {
      bury(rows, row, out);
    }
    if (entry.size() > 1) {
      entries.put(entry.array(), 0, entry.size());
    } else if (live) {
      entries.remove();
    }
  }

  private void store(Rows rows, int row, boolean live, RowsBuilder out) {
    byte[] data = rows.data();
    int from = rows.keyEnd(row);
    int to = placementEnd(data, from);
    if (live && to > from) {
      int stored = storedPlacement();
      if (!Arrays.equals(
          data, from, to, entries.data(), stored, placementEnd(entries.data(), stored))) {
        bury(rows, row, out);
      }
    }
    out.copy(rows, row);
    entry.put(data, from, to - from);
    if (merger != null) {
      merger.remember(rows, entry);
    }
    entries.put(entry.array(), 0, entry.size());
  }

  /** Writes a tombstone where the key's row stands, between that row's version and this one's. */
  private void bury(Rows rows, int row, RowsBuilder out) {
    int stored = storedPlacement();
    out.beginTombstone(rows.version(row) - 1);
    out.out().put(rows.data(), rows.values(row), rows.keyEnd(row) - rows.values(row));
    out.out().put(entries.data(), stored, placementEnd(entries.data(), stored) - stored);
    out.end();
  }

  private int storedPlacement() {
    int at = entries.start() + 1;
    return order == null ? at : table.type(compare).skip(entries.data(), at);
  }

  private int placementEnd(byte[] data, int from) {
    return table.skip(data, from, table.keyCount(), table.placedCount());
  }
}
