package io.millrace.job.state;

import io.millrace.connectors.row.Element;
import io.millrace.connectors.row.Rows;
import io.millrace.connectors.row.RowsBuilder;
import io.millrace.connectors.row.Table;
import io.millrace.connectors.row.type.ColumnType;
import io.millrace.connectors.row.type.ColumnTypes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A row as plain values, in the order in which it holds them. */
public record Row(long version, boolean isTombstone, List<@Nullable Object> values) {
  public static Row live(long version, @Nullable Object... values) {
    return new Row(version, false, Arrays.asList(values));
  }

  public static Row tombstone(long version, @Nullable Object... values) {
    return new Row(version, true, Arrays.asList(values));
  }

  /** The floor is 0 while the table is loading. */
  public static Rows encode(Table table, long sweptFloor, List<Row> rows) {
    RowsBuilder builder = new RowsBuilder(table);
    for (Row row : rows) {
      if (row.isTombstone) {
        builder.beginTombstone(row.version);
      } else {
        builder.beginRow(row.version);
      }
      for (int i = 0; i < row.values.size(); i++) {
        table.type(i).write(builder.out(), row.values.get(i));
      }
      builder.end();
    }
    return builder.build(sweptFloor);
  }

  /** One table's rows among some elements. Those of a table with a path must have been joined. */
  public static List<Row> decode(String table, List<Element> elements) {
    List<Row> decoded = new ArrayList<>();
    for (Element element : elements) {
      if (element instanceof Rows rows && rows.tableName().equals(table)) {
        for (int row = 0; row < rows.size(); row = rows.end(row)) {
          decoded.add(new Row(rows.version(row), rows.isTombstone(row), values(rows, row)));
        }
      }
    }
    return decoded;
  }

  private static List<@Nullable Object> values(Rows rows, int row) {
    List<@Nullable Object> values = new ArrayList<>();
    int column = rows.table().path() == null ? 0 : -1;
    for (int at = rows.values(row); at < rows.end(row); column++) {
      ColumnType type = column < 0 ? ColumnTypes.parse("String") : rows.table().type(column);
      values.add(type.read(rows.data(), at));
      at = type.skip(rows.data(), at);
    }
    return values;
  }
}
