package io.millrace.job.pipeline;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Sets;
import io.millrace.connectors.clickhouse.compact.Schedule;
import io.millrace.connectors.clickhouse.server.ClickHouseServer;
import io.millrace.connectors.clickhouse.server.Ledger;
import io.millrace.connectors.kafka.feed.KafkaFeed;
import io.millrace.connectors.kafka.server.KafkaEnds;
import io.millrace.connectors.kafka.server.KafkaServer;
import io.millrace.connectors.postgres.catalog.Postgres;
import io.millrace.connectors.postgres.catalog.PostgresServer;
import io.millrace.connectors.postgres.feed.Feed;
import io.millrace.connectors.postgres.feed.Selection;
import io.millrace.connectors.postgres.feed.Wildcard;
import io.millrace.connectors.row.BadSetting;
import io.millrace.connectors.row.Mode;
import io.millrace.connectors.row.Refusal;
import io.millrace.connectors.row.type.Names;
import io.millrace.job.hierarchy.Hierarchy;
import io.millrace.job.hierarchy.HierarchyTables;
import io.millrace.job.streams.catalog.Outlook;
import io.millrace.job.streams.catalog.StreamSettings;
import java.io.Serializable;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a pipeline file says. Nothing in it has been compared with a server yet.
 *
 * @param postgres present just if there is a hierarchy or a feed
 * @param feeds the entries of {@code tables} that read PostgreSQL, in the file's order
 * @param wildcards those that read whole schemas
 * @param loadRate the most rows a second that loads read, or 0 for no limit
 * @param kafka present just if there is a Kafka feed, or there are streams
 */
public record Pipeline(
    String name,
    Duration checkpointInterval,
    ClickHouseServer clickhouse,
    @Nullable PostgresServer postgres,
    List<Hierarchy> hierarchies,
    List<Feed> feeds,
    List<Wildcard> wildcards,
    long loadRate,
    @Nullable KafkaServer kafka,
    List<KafkaFeed> kafkaFeeds,
    @Nullable StreamSettings streams,
    @Nullable Schedule compaction,
    Locations locations)
    implements Serializable {

  /** What the PostgreSQL source reads: the hierarchies' tables, and then the pipeline's own. */
  public Selection selection() {
    List<Feed> all = new ArrayList<>();
    hierarchies.forEach(hierarchy -> all.addAll(HierarchyTables.feeds(hierarchy)));
    all.addAll(feeds);
    return new Selection(all, wildcards, locations.names(), loadRate);
  }

  /**
   * The names of the ClickHouse tables that PostgreSQL fills. A wildcard's table that cannot be
   * loaded counts only if the ledger knows it; ClickHouse is asked for no other reason.
   */
  public List<String> postgresTables(Postgres source) throws SQLException {
    Selection selection = selection();
    Selection.Resolved resolved = selection.resolve(source);
    Set<String> tables = new LinkedHashSet<>();
    resolved.feeds().stream()
        .filter(feed -> feed.layout().mode() != Mode.HIERARCHY)
        .forEach(feed -> tables.add(feed.table()));
    HierarchyTables.pathsTables(hierarchies).values().forEach(table -> tables.add(table.name()));
    Set<String> hindered = new TreeSet<>();
    selection.obstacles(resolved, source, name).stream()
        .flatMap(obstacle -> Stream.ofNullable(obstacle.table()))
        .forEach(hindered::add);
    if (!hindered.isEmpty()) {
      Set<String> known = clickhouse.ask(server -> Ledger.read(server).of(name).keySet());
      tables.addAll(hindered);
      tables.removeAll(Sets.difference(hindered, known));
    }
    return List.copyOf(tables);
  }

  /** For each table that Kafka fills, the positions at which it has all that Kafka holds now. */
  public Map<String, Map<String, Long>> kafkaEnds() {
    return kafka == null ? Map.of() : KafkaEnds.toWaitFor(kafka, kafkaTopics());
  }

  /**
   * The topics of each table that Kafka fills. For streams, this reads their config and the
   * servers.
   */
  public Map<String, List<String>> kafkaTopics() {
    Map<String, List<String>> topics = new LinkedHashMap<>();
    kafkaFeeds.forEach(feed -> topics.put(feed.name(), feed.topics()));
    if (streams != null) {
      Outlook outlook = Outlook.brief(streams);
      if (outlook.streams().isEmpty() && !outlook.problems().isEmpty()) {
        throw new Refusal(outlook.problems().get(0));
      }
      outlook.streams().forEach(stream -> topics.put(stream.tableName(), stream.topics()));
    }
    return topics;
  }

  /** The topics of the Kafka table that a command names. */
  public List<String> topicsOf(String table) {
    Map<String, List<String>> topics = kafkaTopics();
    Set<String> names = topics.keySet();
    if (!names.contains(table)) {
      String remedy =
          names.isEmpty() ? "This is for Kafka tables alone." : Names.suggest(table, names);
      throw locate(
          new BadSetting(table, "", "the pipeline has no Kafka table of this name. " + remedy));
    }
    return requireNonNull(topics.get(table));
  }

  /** The same complaint, at the line of the setting, or of its table if the key is absent. */
  public PipelineError locate(BadSetting bad) {
    return locations.locate(bad);
  }
}
