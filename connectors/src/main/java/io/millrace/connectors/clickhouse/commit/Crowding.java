package io.millrace.connectors.clickhouse.commit;

import io.millrace.connectors.clickhouse.server.ClickHouse;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Spaces out the commits of a table whose merges are behind, well before ClickHouse would refuse.
 */
public final class Crowding {
  private static final Logger LOG = LoggerFactory.getLogger(Crowding.class);

  /** By default ClickHouse delays inserts at 1,000 parts in a partition, and refuses at 3,000. */
  public static final long SLOW_FROM = 150;

  private static final long STOP_AT = 900;
  private static final Duration PAUSE_PER_PART = Duration.ofMillis(100);
  private static final Duration LOOK_EVERY = Duration.ofSeconds(5);

  private final Map<String, Long> committedAt = new HashMap<>();
  private Map<String, Long> crowded = Map.of();
  private long lookedAt = System.nanoTime();

  void lookIfDue(ClickHouse clickhouse) throws SQLException {
    if (System.nanoTime() - lookedAt < LOOK_EVERY.toNanos()) {
      return;
    }
    Map<String, Long> found = new HashMap<>();
    for (var table :
        clickhouse.query(
            clickhouse.sql().partCounts(), row -> Map.entry(row.getString(1), row.getLong(2)))) {
      if (table.getValue() > SLOW_FROM && committedAt.containsKey(table.getKey())) {
        found.put(table.getKey(), table.getValue());
        if (!crowded.containsKey(table.getKey())) {
          LOG.warn(
              "Slowing down for {}, which has {} parts in a partition. ClickHouse's merges are behind.",
              table.getKey(),
              table.getValue());
        }
      }
    }
    crowded = found;
    lookedAt = System.nanoTime();
  }

  /** Whether the table may have a commit now. If so, it counts as having one. */
  boolean admit(String table) {
    long parts = crowded.getOrDefault(table, SLOW_FROM);
    long now = System.nanoTime();
    if (parts >= STOP_AT
        || now - committedAt.getOrDefault(table, now)
            < (parts - SLOW_FROM) * PAUSE_PER_PART.toNanos()) {
      return false;
    }
    committedAt.put(table, now);
    return true;
  }
}
