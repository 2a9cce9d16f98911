package io.millrace.job.dedup;

import io.millrace.connectors.row.Rows;
import io.millrace.connectors.row.RowsBuilder;
import io.millrace.connectors.row.Table;
import io.millrace.job.state.Generations;
import io.millrace.job.state.Page;
import io.millrace.job.state.Pages;
import java.util.Arrays;

/**
 * Last wins for a PostgreSQL table. It remembers each key's placement, since a delete does not say
 * where its row stands, nor an update where it stood.
 */
final class LastVersionWins implements Winners {
  private final Table table;
  private final RowKeys keys;
  private final Pages pages;

  LastVersionWins(Table table, Pages pages) {
    this.table = table;
    this.keys = new RowKeys(table);
    this.pages = pages;
  }

  @Override
  public void accept(Rows rows, RowsBuilder out) {
    for (int row = 0; row < rows.size(); row = rows.end(row)) {
      accept(rows, row, out);
    }
  }

  private void accept(Rows rows, int row, RowsBuilder out) {
    Pages.Cached cached = keys.page(pages, rows, row);
    Page page = cached.read();
    int slot = keys.slot(rows, row);
    int index = page.find(slot);
    long version = rows.version(row);
    if (!Generations.wins(page, index, version)) {
      return;
    }
    byte[] data = rows.data();
    int from = rows.keyEnd(row);
    boolean gone = rows.isTombstone(row);
    int to = gone ? from : table.skip(data, from, table.keyCount(), table.placedCount());
    boolean wasLive =
        Generations.isLive(page, index) && Generations.version(page, index) >= rows.sweptFloor();
    boolean stays =
        wasLive
            && !gone
            && Arrays.equals(
                data, from, to, page.data(), Generations.payload(page, index), page.end(index));
    if (wasLive && !stays) {
      out.beginTombstone(version - 1);
      out.out().put(data, rows.values(row), from - rows.values(row));
      out.out()
          .put(
              page.data(),
              Generations.payload(page, index),
              page.end(index) - Generations.payload(page, index));
      out.end();
    }
    if (!gone) {
      out.copy(rows, row);
    }
    // Outside a load changes come in order, so the version is not worth a write.
    if (rows.sweptFloor() != 0 && (stays || (gone && index < 0))) {
      return;
    }
    if (rows.sweptFloor() != 0 && !cached.isDirty()) {
      forgetSpent(page, rows.sweptFloor());
    }
    if (gone) {
      Generations.putGone(cached.write(), slot, version, rows.sweptFloor());
    } else {
      Generations.putLive(cached.write(), slot, version, data, from, to);
    }
  }

  private static void forgetSpent(Page page, long sweptFloor) {
    for (int index = page.count() - 1; index >= 0; index--) {
      if (Generations.isSpent(page, index, sweptFloor)) {
        page.remove(index);
      }
    }
  }
}
