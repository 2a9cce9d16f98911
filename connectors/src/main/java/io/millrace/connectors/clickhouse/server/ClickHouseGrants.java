package io.millrace.connectors.clickhouse.server;

import io.millrace.connectors.row.Refusal;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** What a pipeline's user needs of ClickHouse. */
public final class ClickHouseGrants {
  private static final int SYNTAX_ERROR = 62;

  private final ClickHouseServer server;
  private final String database;

  public ClickHouseGrants(ClickHouseServer server) {
    this.server = server;
    this.database = " ON " + ClickHouseSql.name(server.database()) + ".*";
  }

  /** The least with which a job runs, follows changes of schema, and can be watched. */
  public List<String> ofTheJob() {
    List<String> needs =
        new ArrayList<>(
            List.of(
                "SELECT, INSERT, CREATE DATABASE, CREATE TABLE, ALTER ADD COLUMN, ALTER MODIFY COLUMN"
                    + database,
                "SELECT ON system.parts",
                "SELECT ON system.processes"));
    String replicated = server.cluster() == null ? "" : "Replicated";
    needs.addAll(
        List.of(
            "TABLE ENGINE ON " + replicated + "MergeTree",
            "TABLE ENGINE ON " + replicated + "ReplacingMergeTree"));
    if (server.cluster() != null) {
      needs.addAll(List.of("CLUSTER ON *.*", "SELECT ON system.clusters"));
    }
    return needs;
  }

  /** What else is needed, by what for. */
  public Map<String, List<String>> ofFeatures() {
    Map<String, List<String>> needs = new LinkedHashMap<>();
    needs.put(
        "to have `check` try each definition on a temporary table",
        List.of("CREATE ARBITRARY TEMPORARY TABLE ON *.*"));
    needs.put(
        "to change a table's codecs, indexes, settings or retention",
        List.of("ALTER ADD INDEX, ALTER TTL, ALTER SETTINGS, ALTER MODIFY COMMENT" + database));
    needs.put(
        "for `dead-letters replay`, `dead-letters purge` and `rewind`",
        List.of("ALTER DELETE" + database));
    needs.put(
        "for `alter` and `compact`",
        List.of(
            "ALTER UPDATE, ALTER DELETE, ALTER DROP COLUMN, ALTER CONSTRAINT, ALTER SETTINGS, DROP TABLE, TRUNCATE, OPTIMIZE"
                + database,
            "SELECT ON system.disks",
            "SELECT ON system.functions",
            "SELECT ON system.mutations"));
    return needs;
  }

  /** For the view of completeness. */
  public String ofViews() {
    return "CREATE VIEW" + database;
  }

  public String statement(String need) {
    return "GRANT %s TO %s".formatted(need, ClickHouseSql.name(server.user()));
  }

  /** Refuses a user who lacks any of these. A server that is too old to tell is trusted. */
  public void check(ClickHouse clickhouse, List<String> needs) throws SQLException {
    List<String> lacking = new ArrayList<>();
    try {
      for (String need : needs) {
        if (clickhouse.number("CHECK GRANT " + need) == 0) {
          lacking.add(statement(need) + ";");
        }
      }
    } catch (SQLException e) {
      if (Failure.of(e).code() != SYNTAX_ERROR) {
        throw e;
      }
    }
    if (!lacking.isEmpty()) {
      throw new Refusal(
          "The ClickHouse user %s lacks rights. Run: %s"
              .formatted(server.user(), String.join(" ", lacking)));
    }
  }
}
