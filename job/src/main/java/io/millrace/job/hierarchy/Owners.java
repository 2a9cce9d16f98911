package io.millrace.job.hierarchy;

import static java.util.Objects.requireNonNull;

import io.millrace.connectors.row.PathColumn;
import io.millrace.connectors.row.Rows;
import io.millrace.connectors.row.Table;
import io.millrace.connectors.row.type.ColumnType;
import io.millrace.connectors.row.type.IntegerType;
import io.millrace.connectors.row.type.NullableType;
import io.millrace.job.state.RowHash;
import io.millrace.job.state.StateKey;
import java.util.Arrays;
import java.util.List;

/** Finds the owner of each row of a table with a path, and so its subtask of the join. */
public final class Owners implements RowHash {
  static final int NONE = -1;

  /** Owners that are close share a page of stored paths. */
  private static final int PAGE_BITS = 6;

  private final Table table;
  private final int[] columns;
  private final long[] stateIds;
  private final int[] starts;
  private long id;

  public Owners(Table table) {
    List<PathColumn.Owner> owners = requireNonNull(table.path()).owners();
    this.table = table;
    columns = owners.stream().mapToInt(owner -> table.indexOf(owner.column())).toArray();
    stateIds = owners.stream().mapToLong(owner -> Table.idOf(owner.ids())).toArray();
    starts = new int[Arrays.stream(columns).max().orElse(0) + 2];
  }

  static long page(long id) {
    return id >> PAGE_BITS;
  }

  static int slot(long id) {
    return (int) id & ((1 << PAGE_BITS) - 1);
  }

  /** Tells which of the path's owner columns decides, or NONE. Its value is then {@link #id}. */
  int find(Rows rows, int row) {
    byte[] data = rows.data();
    int end = rows.end(row);
    starts[0] = rows.values(row);
    int known = 0;
    for (int owner = 0; owner < columns.length; owner++) {
      int column = columns[owner];
      // A tombstone may end before its owner columns.
      for (; known < column; known++) {
        starts[known + 1] =
            starts[known] == end ? end : table.type(known).skip(data, starts[known]);
      }
      int at = starts[column];
      ColumnType type = table.type(column);
      if (at < end && !(type instanceof NullableType && data[at++] != 0)) {
        id = ((IntegerType) type.notNull()).readLong(data, at);
        if (id != 0) {
          return owner;
        }
      }
    }
    return NONE;
  }

  long id() {
    return id;
  }

  /** A row without an owner needs no state, so any subtask will do. */
  @Override
  public int of(Rows rows, int row) {
    int owner = find(rows, row);
    return owner == NONE ? row : StateKey.hash(stateIds[owner], page(id));
  }
}
