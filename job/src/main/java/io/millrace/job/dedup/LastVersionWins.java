package io.millrace.job.dedup;

import io.millrace.connectors.row.Rows;
import io.millrace.connectors.row.RowsBuilder;
import io.millrace.connectors.row.Table;
import io.millrace.job.state.Cursor;
import io.millrace.job.state.Entries;
import io.millrace.job.state.Generations;
import io.millrace.job.state.Keys;
import io.millrace.job.state.PageCursor;
import io.millrace.job.state.Pages;
import java.util.Arrays;

/**
 * Last wins for a PostgreSQL table. It remembers each key's placement, since a delete does not say
 * where its row stands, nor an update where it stood.
 */
final class LastVersionWins implements Winners {
  private final Table table;
  private final RowKeys keys;
  private final PageCursor pages;
  private final Entries entries;
  private final Generations generations = new Generations();

  LastVersionWins(Table table, Pages pages, Entries entries) {
    this.table = table;
    this.keys = new RowKeys(table);
    this.pages = new PageCursor(pages);
    this.entries = entries;
  }

  @Override
  public void accept(Rows rows, RowsBuilder out) {
    long floor = rows.sweptFloor();
    Cursor.Spent spent = floor == 0 ? null : (data, at) -> Generations.isSpent(data, at, floor);
    if (keys.isPaged()) {
      pages.forget(spent);
      for (int row = 0; row < rows.size(); row = rows.end(row)) {
        accept(keys.find(pages, rows, row), rows, row, out);
      }
    } else {
      entries.forget(keys.id(), spent);
      Keys all = keys.keysOf(rows);
      for (int index = 0, row = 0; row < rows.size(); index++, row = rows.end(row)) {
        accept(entries.moveTo(all, index), rows, row, out);
      }
    }
  }

  private void accept(Cursor key, Rows rows, int row, RowsBuilder out) {
    long version = rows.version(row);
    if (!Generations.wins(key, version)) {
      return;
    }
    byte[] data = rows.data();
    int from = rows.keyEnd(row);
    boolean gone = rows.isTombstone(row);
    int to = gone ? from : table.skip(data, from, table.keyCount(), table.placedCount());
    boolean stays = false;
    if (key.isFound() && !Generations.isSpent(key.data(), key.start(), rows.sweptFloor())) {
      int placement = key.start() + Generations.PAYLOAD;
      stays = !gone && Arrays.equals(data, from, to, key.data(), placement, key.end());
      if (!stays) {
        out.beginTombstone(version - 1);
        out.out().put(data, rows.values(row), from - rows.values(row));
        out.out().put(key.data(), placement, key.end() - placement);
        out.end();
      }
    }
    if (gone) {
      generations.putGone(key, version, rows.sweptFloor());
      return;
    }
    out.copy(rows, row);
    // Outside a load changes come in order, so the version is not worth a write.
    if (!stays || rows.sweptFloor() == 0) {
      generations.putLive(key, version, data, from, to);
    }
  }
}
