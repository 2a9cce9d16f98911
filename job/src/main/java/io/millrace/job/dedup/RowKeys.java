package io.millrace.job.dedup;

import static java.util.stream.Collectors.joining;

import com.google.common.hash.Hashing;
import io.millrace.connectors.row.Column;
import io.millrace.connectors.row.Rows;
import io.millrace.connectors.row.Rule;
import io.millrace.connectors.row.Table;
import io.millrace.connectors.row.type.IntegerType;
import io.millrace.job.state.Entries;
import io.millrace.job.state.Pages;
import io.millrace.job.state.RowHash;
import io.millrace.job.state.StateKey;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Where the state of a table's rows is kept. A single integer key shares a page with its
 * neighbours, unless it is hashed or expires.
 */
public final class RowKeys implements RowHash {
  private static final int PAGE_BITS = 6;

  private final long id;
  private final @Nullable IntegerType integer;
  private final boolean hashed;

  public RowKeys(Table table) {
    // State holds values of these columns, so with other columns it is other state.
    List<Column> placed = table.rowColumns().subList(0, table.placedCount());
    id =
        Table.idOf(
            table.name()
                + IntStream.range(0, placed.size())
                    .mapToObj(i -> "\0" + table.type(i).name())
                    .collect(joining()));
    hashed = table.rule().hash() != Rule.Hash.NONE;
    boolean mayShare = table.keyCount() == 1 && !hashed && table.rule().ttlMillis() == null;
    integer = mayShare && table.type(0) instanceof IntegerType type ? type : null;
  }

  @Override
  public int of(Rows rows, int row) {
    if (hashed) {
      byte[] digest = digest(rows, row);
      return StateKey.hash(id, digest, 0, digest.length);
    }
    return integer == null
        ? StateKey.hash(id, rows.data(), rows.values(row), rows.keyEnd(row))
        : StateKey.hash(id, integer.readLong(rows.data(), rows.values(row)) >> PAGE_BITS);
  }

  private static byte[] digest(Rows rows, int row) {
    int from = rows.values(row);
    return Hashing.murmur3_128().hashBytes(rows.data(), from, rows.keyEnd(row) - from).asBytes();
  }

  /** What stands for the table in the keys of state. */
  long id() {
    return id;
  }

  boolean isPaged() {
    return integer != null;
  }

  /** Looks for a key that is not paged. */
  boolean find(Entries entries, Rows rows, int row) {
    if (hashed) {
      byte[] digest = digest(rows, row);
      return entries.find(id, digest, 0, digest.length);
    }
    return entries.find(id, rows.data(), rows.values(row), rows.keyEnd(row));
  }

  Pages.Cached page(Pages pages, Rows rows, int row) {
    return integer == null
        ? pages.get(StateKey.ofBytes(id, rows.data(), rows.values(row), rows.keyEnd(row)))
        : pages.get(id, integer.readLong(rows.data(), rows.values(row)) >> PAGE_BITS);
  }

  int slot(Rows rows, int row) {
    return integer == null
        ? 0
        : (int) integer.readLong(rows.data(), rows.values(row)) & ((1 << PAGE_BITS) - 1);
  }
}
