package io.millrace.job.dedup;

import static java.util.stream.Collectors.joining;

import io.millrace.connectors.row.Column;
import io.millrace.connectors.row.Rows;
import io.millrace.connectors.row.Table;
import io.millrace.connectors.row.type.IntegerType;
import io.millrace.job.state.RowHash;
import io.millrace.job.state.StateKey;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Where the state of a table's rows is kept. A single integer key shares a page with its
 * neighbours.
 */
public final class RowKeys implements RowHash {
  private static final int PAGE_BITS = 6;

  private final long id;
  private final @Nullable IntegerType integer;

  public RowKeys(Table table) {
    // State holds values of these columns, so with other columns it is other state.
    List<Column> placed = table.rowColumns().subList(0, table.placedCount());
    id =
        Table.idOf(
            table.name()
                + IntStream.range(0, placed.size())
                    .mapToObj(i -> "\0" + table.type(i).name())
                    .collect(joining()));
    integer = table.keyCount() == 1 && table.type(0) instanceof IntegerType type ? type : null;
  }

  @Override
  public int of(Rows rows, int row) {
    return integer == null
        ? StateKey.hash(id, rows.data(), rows.values(row), rows.keyEnd(row))
        : StateKey.hash(id, integer.readLong(rows.data(), rows.values(row)) >> PAGE_BITS);
  }

  StateKey key(Rows rows, int row) {
    return integer == null
        ? StateKey.ofBytes(id, rows.data(), rows.values(row), rows.keyEnd(row))
        : StateKey.ofPage(id, integer.readLong(rows.data(), rows.values(row)) >> PAGE_BITS);
  }

  int slot(Rows rows, int row) {
    return integer == null
        ? 0
        : (int) integer.readLong(rows.data(), rows.values(row)) & ((1 << PAGE_BITS) - 1);
  }
}
