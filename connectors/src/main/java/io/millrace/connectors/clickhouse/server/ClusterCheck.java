package io.millrace.connectors.clickhouse.server;

import io.millrace.connectors.row.Refusal;
import io.millrace.connectors.row.type.Names;
import java.sql.SQLException;
import java.util.Map;
import java.util.TreeMap;

/** Whether {@code clickhouse.cluster} fits the server. */
public final class ClusterCheck {
  private ClusterCheck() {}

  /** Refuses a cluster that is unknown or has several shards, and one that is needed but absent. */
  public static void run(ClickHouseServer server, ClickHouse clickhouse) throws SQLException {
    String cluster = server.cluster();
    if (cluster == null) {
      if (clickhouse.number(clickhouse.sql().isReplicatedDatabase()) > 0) {
        throw new Refusal(
            "The database %1$s is Replicated, and without clickhouse.cluster each replica would keep its rows to itself. Set cluster: %1$s."
                .formatted(server.database()));
      }
      return;
    }
    Map<String, Long> shards = new TreeMap<>();
    clickhouse
        .query(clickhouse.sql().clusters(), row -> Map.entry(row.getString(1), row.getLong(2)))
        .forEach(each -> shards.put(each.getKey(), each.getValue()));
    Long count = shards.get(cluster);
    if (count == null) {
      throw new Refusal(
          "ClickHouse has no cluster \"%s\". %s"
              .formatted(
                  cluster,
                  shards.isEmpty()
                      ? "Remove clickhouse.cluster."
                      : Names.suggest(cluster, shards.keySet())));
    }
    if (count > 1) {
      throw new Refusal(
          "The cluster \"%s\" has %d shards, and a move or a replacement needs all of a table in one. Name a cluster of one shard, with any number of replicas."
              .formatted(cluster, count));
    }
  }
}
