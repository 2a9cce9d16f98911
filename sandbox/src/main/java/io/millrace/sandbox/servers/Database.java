package io.millrace.sandbox.servers;

import java.util.List;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Runs SQL that the demo, the benchmark or a test wrote. Values come back as the server prints
 * them, and a statement that fails throws {@link IllegalStateException}.
 */
public sealed interface Database permits PostgresDatabase, ClickHouseDatabase {
  /** How both servers' NULL reads in a row. */
  String NULL = "NULL";

  String name();

  List<List<String>> rows(String sql);

  default void execute(String sql) {
    rows(sql);
  }

  /** The first value of the first row. */
  default String value(String sql) {
    return rows(sql).getFirst().getFirst();
  }

  default long number(String sql) {
    return Long.parseLong(value(sql));
  }

  /** A name that no other database has, and that needs no quotes on either server. */
  static String freshName(String prefix) {
    if (!prefix.matches("[a-z][a-z0-9_]{0,39}")) {
      throw new IllegalArgumentException("Not a short lower-case identifier: " + prefix);
    }
    return "%s_%08x".formatted(prefix, ThreadLocalRandom.current().nextInt());
  }
}
