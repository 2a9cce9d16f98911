package io.millrace.job.pipeline;

import io.millrace.connectors.clickhouse.compact.Schedule;
import io.millrace.connectors.clickhouse.server.ClickHouseServer;
import io.millrace.connectors.kafka.feed.KafkaFeed;
import io.millrace.connectors.kafka.server.KafkaServer;
import io.millrace.connectors.postgres.catalog.PostgresServer;
import io.millrace.connectors.postgres.feed.Feed;
import io.millrace.connectors.postgres.feed.Wildcard;
import io.millrace.job.hierarchy.Hierarchy;
import io.millrace.job.streams.catalog.StreamSettings;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** Reads a pipeline file, and finds every mistake that needs neither a server nor CEL. */
public final class PipelineFile {
  static final List<String> KEYS =
      List.of(
          "name",
          "checkpoint-interval",
          "clickhouse",
          "postgres",
          "kafka",
          "hierarchies",
          "tables",
          "streams",
          "compaction");

  /** PostgreSQL's names have 63 bytes, and the slot is {@code millrace_<name>}. */
  private static final int LONGEST_NAME = 63 - "millrace_".length();

  private static final Duration DEFAULT_INTERVAL = Duration.ofSeconds(1);

  /** Flink takes no less. */
  private static final Duration SHORTEST_INTERVAL = Duration.ofMillis(10);

  private PipelineFile() {}

  /**
   * Reads a file, taking <code>${NAME}</code> from the environment given.
   *
   * @throws PipelineError at the first mistake
   */
  public static Pipeline read(Path file, Map<String, String> environment) {
    Setting root = Setting.root(file, environment).withKeys(KEYS);
    String name = name(root.require("name", "my_pipeline"));
    Duration interval =
        root.find("checkpoint-interval").map(PipelineFile::interval).orElse(DEFAULT_INTERVAL);
    ClickHouseServer clickhouse =
        ClickHouseSection.read(
            root.require("clickhouse", "{url: http://HOST:8123, database: NAME}"));
    PostgresServer postgres = root.find("postgres").map(PostgresSection::read).orElse(null);
    KafkaServer kafka = root.find("kafka").map(KafkaSection::read).orElse(null);

    Locations locations = new Locations(file.toString());
    List<Hierarchy> hierarchies =
        entries(root, "hierarchies").stream()
            .map(entry -> HierarchySection.read(entry, locations))
            .toList();
    List<Feed> feeds = new ArrayList<>();
    List<Wildcard> wildcards = new ArrayList<>();
    List<KafkaFeed> kafkaFeeds = new ArrayList<>();
    for (Setting entry : entries(root, "tables")) {
      if (KafkaTableSection.describes(entry)) {
        kafkaFeeds.add(KafkaTableSection.read(entry, hierarchies, locations));
        if (kafka == null) {
          throw entry
              .as("table")
              .error(
                  "it reads Kafka, but the file has no kafka section. Add one with bootstrap-servers.");
        }
      } else if (entry.key().contains("*")) {
        wildcards.add(TableSection.wildcard(entry, locations));
      } else {
        Optional<Setting> maskKey =
            root.find("postgres").flatMap(section -> section.find("mask-key"));
        feeds.add(TableSection.read(entry, hierarchies, maskKey, locations));
      }
    }

    boolean readsPostgres = !feeds.isEmpty() || !wildcards.isEmpty() || !hierarchies.isEmpty();
    StreamSettings streams =
        root.find("streams")
            .map(it -> StreamsSection.read(it, file, name, kafka, clickhouse, locations.names()))
            .orElse(null);
    boolean readsKafka = !kafkaFeeds.isEmpty() || streams != null;
    if (!readsPostgres && !readsKafka) {
      throw root.error("there are no tables. Add `tables: {NAME: {postgres: SCHEMA.TABLE}}`.");
    }
    if (readsPostgres && postgres == null) {
      throw lacksPostgres(root);
    }
    return new Pipeline(
        name,
        interval,
        clickhouse,
        readsPostgres ? postgres : null,
        hierarchies,
        List.copyOf(feeds),
        List.copyOf(wildcards),
        root.find("postgres").map(PostgresSection::loadRate).orElse(0L),
        readsKafka ? kafka : null,
        List.copyOf(kafkaFeeds),
        streams,
        root.find("compaction").map(PipelineFile::compaction).orElse(null),
        locations);
  }

  private static Schedule compaction(Setting setting) {
    Setting section = setting.asSection().withKeys(List.of("every", "cold-after"));
    return new Schedule(
        section.require("every", "1h").secondOrMore(),
        section
            .find("cold-after")
            .map(it -> it.parsed(Durations::parse))
            .orElse(Schedule.DEFAULT_COLD_AFTER));
  }

  private static PipelineError lacksPostgres(Setting root) {
    return root.find("hierarchies")
        .or(() -> root.find("tables"))
        .orElse(root)
        .error(
            "these read PostgreSQL, but the file has no postgres section. Add one with url, user and password.");
  }

  private static List<Setting> entries(Setting root, String key) {
    return root.find(key).map(section -> List.copyOf(section.entries())).orElse(List.of());
  }

  /** The nearest name that a pipeline can have. */
  public static String fittingName(String name) {
    String fitting = name.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9_]", "_");
    return fitting.substring(0, Math.min(fitting.length(), LONGEST_NAME));
  }

  private static String name(Setting setting) {
    String name = setting.text();
    String fitting = fittingName(name);
    if (!fitting.equals(name)) {
      throw setting.error(
          ("the name is part of a replication slot's, so it has only a to z, digits and _, and %d"
                  + " characters at most. Use `name: %s`.")
              .formatted(LONGEST_NAME, fitting));
    }
    return name;
  }

  private static Duration interval(Setting setting) {
    Duration interval = setting.parsed(Durations::parse);
    if (interval.compareTo(SHORTEST_INTERVAL) < 0) {
      throw setting.error(
          "checkpoint-interval is too short. Use %dms or more."
              .formatted(SHORTEST_INTERVAL.toMillis()));
    }
    return interval;
  }
}
