package io.millrace.job.hierarchy;

import io.millrace.connectors.row.Rows;
import io.millrace.connectors.row.type.IntegerType;
import io.millrace.job.state.StateKey;

/** How the ids of a hierarchy table are dealt out to pages, and so to subtasks. */
public final class Ids {
  private static final int PAGE_BITS = 8;

  private Ids() {}

  static long page(long id) {
    return id >> PAGE_BITS;
  }

  static int slot(long id) {
    return (int) id & ((1 << PAGE_BITS) - 1);
  }

  static long of(long page, int slot) {
    return page << PAGE_BITS | slot;
  }

  static long ofRow(Rows rows, int row) {
    return ((IntegerType) rows.table().type(0)).readLong(rows.data(), rows.values(row));
  }

  /** Routes a hierarchy table's row to its keeper. */
  public static int hashOfRow(Rows rows, int row) {
    return StateKey.hash(rows.table().id(), page(ofRow(rows, row)));
  }
}
