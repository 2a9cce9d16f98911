package io.millrace.connectors.clickhouse.server;

import static io.millrace.connectors.clickhouse.server.ClickHouseSql.name;
import static io.millrace.connectors.clickhouse.server.ClickHouseSql.text;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.sql.SQLException;
import java.time.Duration;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps every writer out of a table while an alter is committed: a constraint that no row meets.
 * ClickHouse enforces it, so it holds for a job that runs, one that starts, and one that was
 * stalled.
 *
 * <p>A fence has a token, and a <em>successor</em>: the table that is to take this one's place,
 * which exists before the fence and is never made again. Anyone may lift a fence, by dropping the
 * successor first. Then the exchange has either happened or never will, however stalled its owner
 * is. Time decides only when to lift, never what is safe.
 */
public final class Fence {
  private static final Logger LOG = LoggerFactory.getLogger(Fence.class);

  private static final Duration POLL = Duration.ofMillis(50);

  /** A fence whose owner has run no statement for this long is lifted. */
  private static final Duration ABANDONED_AFTER = Duration.ofSeconds(10);

  private final ClickHouse clickhouse;
  private final String table;

  public Fence(ClickHouse clickhouse, String table) {
    this.clickhouse = clickhouse;
    this.table = table;
  }

  public static String successor(String token) {
    return WorkTables.PREFIX + token + "_next";
  }

  /** Whether a fence is why an insert failed. It has then stored nothing. */
  public static boolean stopped(SQLException insert) {
    return StoredTable.violates(insert, StoredTable.FENCE);
  }

  /** Inserts that began earlier go on: see {@link #hasInserts}. */
  public void raise(String token) throws SQLException {
    alter("ADD CONSTRAINT " + name(StoredTable.FENCE + token) + " CHECK ignore(_version)");
  }

  public boolean standsAlone(String token) throws SQLException {
    return tokens().equals(List.of(token));
  }

  private List<String> tokens() throws SQLException {
    return StoredTable.read(clickhouse, table).map(StoredTable::fences).orElse(List.of());
  }

  public boolean hasInserts() throws SQLException {
    return isRunning("INSERT INTO " + clickhouse.sql().table(table) + " ");
  }

  /** Lifts the fences whose tokens begin so. */
  public void liftAll(String prefix) throws SQLException {
    for (String token : tokens()) {
      if (token.startsWith(prefix)) {
        lift(token);
      }
    }
  }

  public void lift(String token) throws SQLException {
    new WorkTables(clickhouse).drop(successor(token));
    alter("DROP CONSTRAINT IF EXISTS " + name(StoredTable.FENCE + token));
  }

  private void alter(String action) throws SQLException {
    clickhouse.executeLong("ALTER TABLE " + clickhouse.sql().table(table) + " " + action, Map.of());
  }

  /** Waits until no fence stands, and returns the table as it then is, if there is one. */
  public Optional<StoredTable> awaitOpen() throws SQLException, InterruptedException {
    Map<String, Long> lastSeen = new HashMap<>();
    while (true) {
      Optional<StoredTable> stored = StoredTable.read(clickhouse, table);
      List<String> tokens = stored.map(StoredTable::fences).orElse(List.of());
      if (tokens.isEmpty()) {
        return stored;
      }
      for (String token : tokens) {
        long now = System.nanoTime();
        if (isRunning(WorkTables.PREFIX + token)) {
          lastSeen.put(token, now);
        } else if (now - lastSeen.computeIfAbsent(token, first -> now)
            > ABANDONED_AFTER.toNanos()) {
          LOG.warn("The commit of an alter of {} was cut short. Going on without it.", table);
          lift(token);
        }
      }
      Thread.sleep(POLL.toMillis());
    }
  }

  /** The words go in hexadecimal, so that those who ask do not find each other. */
  private boolean isRunning(String words) throws SQLException {
    return clickhouse.number(
            "SELECT toInt64(count()) FROM system.processes WHERE position(query, unhex(%s)) > 0"
                .formatted(text(HexFormat.of().formatHex(words.getBytes(UTF_8)))))
        > 0;
  }
}
