package io.millrace.job.dedup;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.connectors.row.Column;
import io.millrace.connectors.row.Layout;
import io.millrace.connectors.row.Mode;
import io.millrace.connectors.row.Rows;
import io.millrace.connectors.row.RowsBuilder;
import io.millrace.connectors.row.Rule;
import io.millrace.connectors.row.Table;
import io.millrace.connectors.row.TableDefinition;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** Makes tables and rows from plain values, and reads them back. */
final class Samples {
  private Samples() {}

  /** Each column is its name, a space and its type. */
  static Table table(
      Mode mode, List<String> key, List<String> orderBy, Rule rule, String... columns) {
    List<Column> parsed =
        Stream.of(columns).map(it -> it.split(" ", 2)).map(it -> new Column(it[0], it[1])).toList();
    return Table.of(
        new TableDefinition("t", parsed, key, new Layout(mode, orderBy, null, null, rule))
            .validated());
  }

  static Rows row(Table table, Map<String, ?> values) {
    RowsBuilder rows = new RowsBuilder(table);
    rows.beginRow(0);
    for (int i = 0; i < table.rowColumns().size(); i++) {
      table.type(i).write(rows.out(), values.get(table.rowColumns().get(i).name()));
    }
    rows.end();
    return rows.build(0);
  }

  /**
   * A delete as the decoder writes it: it ends with the last value given, and has blanks before.
   */
  static Rows tombstone(Table table, Map<String, ?> values) {
    RowsBuilder rows = new RowsBuilder(table);
    rows.beginTombstone(0);
    int last = values.keySet().stream().mapToInt(table::indexOf).max().orElseThrow();
    for (int i = 0; i <= last; i++) {
      Object value = values.get(table.rowColumns().get(i).name());
      if (value == null) {
        table.type(i).writeBlank(rows.out());
      } else {
        table.type(i).write(rows.out(), value);
      }
    }
    rows.end();
    return rows.build(0);
  }

  /** A row that a stage wrote. Its values leave out NULLs. */
  record Written(long version, boolean deleted, Map<String, Object> values) {}

  static List<Written> read(Rows rows) {
    Table table = rows.table();
    List<Written> written = new ArrayList<>();
    for (int row = 0; row < rows.size(); row = rows.end(row)) {
      Map<String, Object> values = new HashMap<>();
      for (int column = 0, at = rows.values(row); at < rows.end(row); column++) {
        values.put(table.rowColumns().get(column).name(), table.type(column).read(rows.data(), at));
        at = table.type(column).skip(rows.data(), at);
      }
      values.values().removeIf(Objects::isNull);
      written.add(new Written(rows.version(row), rows.isTombstone(row), values));
    }
    return written;
  }

  /** What ClickHouse shows with FINAL. A tie at one sort key is a failure. */
  static List<Map<String, Object>> visible(Table table, List<Written> written) {
    Map<List<?>, Written> newest = new HashMap<>();
    for (Written row : written) {
      List<?> place = table.definition().sortKey().stream().map(row.values()::get).toList();
      newest.merge(
          place,
          row,
          (some, other) -> {
            assertThat(some.version()).isNotEqualTo(other.version());
            return some.version() > other.version() ? some : other;
          });
    }
    return newest.values().stream().filter(row -> !row.deleted()).map(Written::values).toList();
  }
}
