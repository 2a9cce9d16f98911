package io.millrace.connectors.clickhouse.writer;

import io.millrace.connectors.clickhouse.server.ClickHouseSql;
import io.millrace.connectors.row.Column;
import io.millrace.connectors.row.Element;
import io.millrace.connectors.row.PathColumn;
import io.millrace.connectors.row.Rows;
import io.millrace.connectors.row.Table;
import io.millrace.connectors.row.type.Bytes;
import io.millrace.connectors.row.type.ColumnType;
import io.millrace.connectors.row.type.ColumnTypes;
import io.millrace.connectors.row.type.ColumnVector;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gathers one table's rows by column, and writes them as a block of ClickHouse's Native format. */
public final class BlockBuilder {
  private static final int FULL = 1 << 20;

  private final Table table;
  private final List<Column> columns = new ArrayList<>();
  private final List<ColumnVector> vectors = new ArrayList<>();
  private final Bytes versions = new Bytes(0);
  private final Bytes deleted = new Bytes(0);
  private final @Nullable PathOrder order;
  private long lowest = Long.MAX_VALUE;
  private long highest;
  private int size;

  public BlockBuilder(Table table) {
    this.table = table;
    PathColumn path = table.path();
    order =
        path != null && ClickHouseSql.isSortedByPath(table.definition())
            ? new PathOrder(table)
            : null;

    if (path != null) {
      addColumn(path.name(), ColumnTypes.parse("String"));
    }
    for (int i = 0; i < table.rowColumns().size(); i++) {
      addColumn(table.rowColumns().get(i).name(), table.type(i));
    }
  }

  private void addColumn(String name, ColumnType type) {
    columns.add(new Column(name, type.name()));
    vectors.add(type.newVector());
  }

  public void add(Rows rows) {
    size += rows.size();
    if (order == null) {
      append(rows, rows.starts());
    } else {
      order.add(rows);
    }
  }

  /** Takes the rows that begin there. It works by column, so that each inner loop sees one type. */
  private void append(Rows rows, int[] starts) {
    int count = starts.length;
    int[] cursors = new int[count];
    int[] ends = new int[count];
    boolean anyTombstone = false;
    for (int i = 0; i < count; i++) {
      int row = starts[i];
      cursors[i] = rows.values(row);
      ends[i] = rows.end(row);
      long version = rows.version(row);
      versions.putLong(version);
      lowest = Math.min(lowest, version);
      highest = Math.max(highest, version);
      deleted.putByte(rows.isTombstone(row) ? 1 : 0);
      anyTombstone |= rows.isTombstone(row);
    }
    byte[] absent = new byte[count];
    for (ColumnVector vector : vectors) {
      for (int i = 0; anyTombstone && i < count; i++) {
        absent[i] = (byte) (cursors[i] == ends[i] ? 1 : 0);
      }
      vector.append(rows.data(), cursors, absent, count);
    }
  }

  /** Longer sorted runs save ClickHouse more than the processor's cache would save here. */
  public boolean isFull() {
    return size >= (order == null ? FULL : 4 * FULL);
  }

  /** About how many bytes it holds. */
  public int size() {
    return size;
  }

  /** Hands over the block, and starts again. */
  public Element.Block build(Compressor compressor) {
    if (order != null) {
      order.drainTo(this::append);
    }
    int count = deleted.size();
    Bytes block = compressor.input();
    block.putVarint(columns.size() + 2L);
    block.putVarint(count);
    for (int i = 0; i < columns.size(); i++) {
      block.putString(columns.get(i).name());
      block.putString(vectors.get(i).narrow(columns.get(i).type()));
      vectors.get(i).drainTo(block);
    }
    block.putString(Column.VERSION);
    block.putString("UInt64");
    ColumnVector.drain(versions, block);
    block.putString(Column.DELETED);
    block.putString("UInt8");
    ColumnVector.drain(deleted, block);
    Element.Block built = new Element.Block(table, count, lowest, highest, compressor.compress());
    lowest = Long.MAX_VALUE;
    highest = 0;
    size = 0;
    return built;
  }
}
