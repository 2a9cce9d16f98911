package io.millrace.job.dedup;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.hash.Hashing;
import io.millrace.connectors.row.Column;
import io.millrace.connectors.row.Mode;
import io.millrace.connectors.row.Rows;
import io.millrace.connectors.row.Rule;
import io.millrace.connectors.row.Table;
import io.millrace.connectors.row.type.IntegerType;
import io.millrace.job.state.Cursor;
import io.millrace.job.state.Keys;
import io.millrace.job.state.PageCursor;
import io.millrace.job.state.RowHash;
import io.millrace.job.state.StateKey;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Where the state of a table's rows is kept. A PostgreSQL table's single integer key, which a load
 * mostly reads in order, shares a page with its neighbours. Any other key is an entry of its own.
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
    boolean mayShare = table.keyCount() == 1 && table.mode() == Mode.MIRROR;
    integer = mayShare && table.type(0) instanceof IntegerType type ? type : null;
  }

  @Override
  public int of(Rows rows, int row) {
    if (hashed) {
      byte[] digest = digest(rows, row);
      return Keys.groupHash(id, digest, 0, digest.length);
    }
    return integer == null
        ? Keys.groupHash(id, rows.data(), rows.values(row), rows.keyEnd(row))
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

  /** Moves to a row's key, which must be paged. */
  Cursor find(PageCursor pages, Rows rows, int row) {
    long key = requireNonNull(integer).readLong(rows.data(), rows.values(row));
    return pages.moveTo(id, key >> PAGE_BITS, (int) key & ((1 << PAGE_BITS) - 1));
  }

  /** The keys of some rows, which must not be paged. */
  Keys keysOf(Rows rows) {
    Keys keys = new Keys(id, rows.count());
    for (int row = 0; row < rows.size(); row = rows.end(row)) {
      if (hashed) {
        byte[] digest = digest(rows, row);
        keys.add(digest, 0, digest.length);
      } else {
        keys.add(rows.data(), rows.values(row), rows.keyEnd(row));
      }
    }
    return keys;
  }
}
