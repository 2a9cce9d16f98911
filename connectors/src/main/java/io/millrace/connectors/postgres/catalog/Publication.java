package io.millrace.connectors.postgres.catalog;

import io.millrace.connectors.row.Refusal;
import java.sql.SQLException;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The publication of a pipeline: made by Millrace, or beforehand by someone with more rights. */
public final class Publication {
  private final Postgres postgres;
  private final String name;

  public Publication(Postgres postgres, String name) {
    this.postgres = postgres;
    this.name = name;
  }

  /** Whether it exists. One that leaves out a kind of change is refused. */
  boolean exists() throws SQLException {
    List<Boolean> whole = postgres.query(PostgresSql.PUBLICATION, row -> row.getBoolean(1), name);
    if (whole.contains(false)) {
      throw new Refusal(
          "The publication %s leaves out some kinds of change, so the copy would drift. Run: ALTER PUBLICATION %s SET (publish = 'insert, update, delete, truncate');"
              .formatted(name, PostgresSql.quote(name)));
    }
    return !whole.isEmpty();
  }

  /** Those of the tables whose changes it does not send. One that it sends in part is refused. */
  List<SourceTable> missing(Collection<SourceTable> tables) throws SQLException {
    Map<TableName, Boolean> partial = new HashMap<>();
    postgres.query(
        PostgresSql.PUBLISHED,
        row ->
            partial.put(new TableName(row.getString(1), row.getString(2)), row.getBoolean(3))
                == null,
        name);
    for (SourceTable table : tables) {
      if (partial.getOrDefault(table.name(), false)) {
        throw new Refusal(
            "The publication %s has a row filter or a column list for %s, so the copy would drift. Publish the whole table, and use `filter` or `exclude` in the pipeline file."
                .formatted(name, table.name()));
      }
    }
    return tables.stream().filter(table -> !partial.containsKey(table.name())).toList();
  }

  /** The statement that makes it send these tables, which it does not yet. */
  String statementFor(List<SourceTable> missing) throws SQLException {
    return exists()
        ? PostgresSql.addToPublication(name, missing)
        : PostgresSql.createPublication(name, missing);
  }

  /** Makes it send all these tables, and tells whether that took a change. */
  public boolean include(Collection<SourceTable> tables) throws SQLException {
    List<SourceTable> missing = missing(tables);
    if (missing.isEmpty()) {
      return false;
    }
    postgres.execute(statementFor(missing));
    for (SourceTable hidden : missing(tables)) {
      throw new Refusal(
          "The publication %s does not send %s under its own name. Name a partitioned table or its partitions, not both, and run: ALTER PUBLICATION %s SET (publish_via_partition_root = true);"
              .formatted(name, hidden.name(), PostgresSql.quote(name)));
    }
    return true;
  }
}
