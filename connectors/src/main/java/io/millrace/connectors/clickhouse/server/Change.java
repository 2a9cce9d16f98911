package io.millrace.connectors.clickhouse.server;

import java.util.Map;

/** What an alter does. Expressions are in ClickHouse's language, as ClickHouse has spelt them. */
public sealed interface Change {
  /** The condition that the changed rows meet. */
  String where();

  /** Sets columns, by name, to expressions. */
  record Update(Map<String, String> values, String where) implements Change {}

  /** Removes rows. */
  record Delete(String where) implements Change {}

  /** Removes a column. */
  record DropColumn(String column) implements Change {
    @Override
    public String where() {
      return "1";
    }
  }
}
