package io.millrace.job.dedup;

import io.millrace.connectors.row.Rows;
import io.millrace.connectors.row.RowsBuilder;
import io.millrace.connectors.row.Table;
import io.millrace.connectors.row.type.NullableType;
import io.millrace.job.state.Entries;
import io.millrace.job.state.Keys;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the first row of each key. It remembers only that the key was seen, or with a ttl the kept
 * row's time: a row that is more than the ttl later is kept too, and takes its place.
 */
final class FirstWins implements Winners {
  private final Table table;
  private final RowKeys keys;
  private final Entries entries;
  private final @Nullable Ttl ttl;

  /** Only an event of a stream can come with a NULL key. It is kept, and not remembered. */
  private final boolean mayLackKey;

  FirstWins(Table table, Entries entries) {
    this.table = table;
    this.keys = new RowKeys(table);
    this.entries = entries;
    this.ttl = Ttl.of(table);
    this.mayLackKey = table.type(0) instanceof NullableType;
  }

  @Override
  public void accept(Rows rows, RowsBuilder out) {
    Keys all = keys.keysOf(rows);
    byte[] data = rows.data();
    for (int index = 0, row = 0; row < rows.size(); index++, row = rows.end(row)) {
      if (mayLackKey && data[rows.values(row)] != 0) {
        out.copy(rows, row);
        continue;
      }
      int from = ttl == null ? 0 : table.skip(data, rows.values(row), 0, ttl.column());
      if (!entries.moveTo(all, index).isFound()
          || (ttl != null && ttl.outlives(data, from, entries.data(), entries.start()))) {
        entries.put(data, from, ttl == null ? from : ttl.type().skip(data, from));
        out.copy(rows, row);
      }
    }
  }
}
