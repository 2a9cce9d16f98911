package io.millrace.job.graph;

import static java.util.Objects.requireNonNull;

import io.millrace.connectors.kafka.feed.KafkaFeed;
import io.millrace.connectors.postgres.catalog.Postgres;
import io.millrace.connectors.postgres.catalog.PostgresServer;
import io.millrace.connectors.postgres.feed.Feed;
import io.millrace.connectors.postgres.stream.Requests;
import io.millrace.connectors.row.DeadLetters;
import io.millrace.connectors.row.PathColumn;
import io.millrace.job.hierarchy.Hierarchy;
import io.millrace.job.pipeline.Pipeline;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** All that a pipeline reads and writes: its own tables, and those that its hierarchies bring. */
public final class Feeds {
  private Feeds() {}

  /** The path of each table that has one. */
  static Map<String, PathColumn> paths(Pipeline pipeline) {
    Map<String, PathColumn> paths = new HashMap<>();
    for (Feed feed : pipeline.feeds()) {
      PathColumn path = feed.layout().path();
      if (path != null) {
        paths.put(feed.table(), path);
      }
    }
    for (KafkaFeed feed : pipeline.kafkaFeeds()) {
      PathColumn path = feed.layout().path();
      if (path != null) {
        paths.put(feed.name(), path);
      }
    }
    return paths;
  }

  /**
   * For each hierarchy table, the Kafka tables whose paths depend on it. Those are moved by changes
   * in PostgreSQL, so they get its marks too, named by {@link #followed}.
   */
  public static Map<String, List<String>> followers(Pipeline pipeline) {
    Map<String, List<String>> followers = new HashMap<>();
    for (Hierarchy hierarchy : pipeline.hierarchies()) {
      List<String> tables = new ArrayList<>();
      for (KafkaFeed feed : pipeline.kafkaFeeds()) {
        PathColumn path = feed.layout().path();
        if (path != null && hierarchy.allIds().contains(path.owners().get(0).ids())) {
          tables.add(feed.name());
        }
      }
      hierarchy.allIds().forEach(ids -> followers.put(ids, tables));
    }
    return followers;
  }

  /** A hierarchy table's positions, as the marks of its followers have them. */
  public static Map<String, Long> followed(String ids, Map<String, Long> positions) {
    Map<String, Long> renamed = new HashMap<>();
    positions.forEach((name, position) -> renamed.put(ids + "/" + name, position));
    return renamed;
  }

  /** For each table, the positions that its source has reached. */
  public static Map<String, Map<String, Long>> positionsNow(Pipeline pipeline) {
    Map<String, Map<String, Long>> positions = new TreeMap<>();
    pipeline.kafkaEnds().forEach((table, ends) -> positions.put(table, new TreeMap<>(ends)));
    PostgresServer server = pipeline.postgres();
    if (server != null) {
      server.run(postgres -> addPostgres(pipeline, postgres, positions));
    }
    return positions;
  }

  private static void addPostgres(
      Pipeline pipeline, Postgres postgres, Map<String, Map<String, Long>> positions)
      throws SQLException {
    List<String> filled = pipeline.postgresTables(postgres);
    Map<String, Long> now =
        Map.of(Requests.POSITION, Requests.askForProgress(postgres, pipeline.name()));
    filled.forEach(table -> positions.put(table, now));
    positions.computeIfAbsent(DeadLetters.NAME, table -> new TreeMap<>()).putAll(now);
    followers(pipeline)
        .forEach((ids, tables) ->
            tables.forEach(
                table -> requireNonNull(positions.get(table)).putAll(followed(ids, now))));
  }
}
