package io.millrace.job.pipeline;

import io.millrace.connectors.kafka.feed.Format;
import io.millrace.connectors.kafka.feed.KafkaFeed;
import io.millrace.connectors.kafka.feed.Start;
import io.millrace.connectors.row.Layout;
import io.millrace.connectors.row.Mode;
import io.millrace.connectors.row.Rule;
import io.millrace.connectors.row.type.Names;
import io.millrace.job.hierarchy.Hierarchy;
import java.time.DateTimeException;
import java.time.OffsetDateTime;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Reads an entry of {@code tables} that names topics. */
final class KafkaTableSection {
  static final List<String> KEYS =
      List.of(
          "kafka",
          "format",
          "start",
          "mode",
          "key",
          "hash",
          "ttl",
          "time-column",
          "compare",
          "delete-column",
          "merge",
          "columns",
          "filter",
          "path",
          "order-by",
          "partition-by",
          "indexes",
          "settings",
          "retention");

  private static final List<Mode> MODES = List.of(Mode.APPEND, Mode.DEDUP, Mode.UPSERT);

  private KafkaTableSection() {}

  static boolean describes(Setting entry) {
    return entry.isMapping() && entry.find("kafka").isPresent();
  }

  static KafkaFeed read(Setting setting, List<Hierarchy> hierarchies, Locations locations) {
    Setting entry = setting.as("table");
    entry.refuseBoth("postgres", "kafka", "A table has one source: keep one of them.");
    locations.claim(entry.key(), entry.withKeys(KEYS), entry);
    Layout layout =
        new Layout(
            entry.find("mode").map(it -> choice(it, MODES)).orElse(Mode.APPEND),
            entry.find("order-by").map(KeyExpressions::read).orElse(List.of()),
            entry.find("partition-by").map(KeyExpressions::readAsOne).orElse(null),
            entry.find("path").map(it -> PathSection.read(it, hierarchies).column()).orElse(null),
            rule(entry),
            StorageSection.read(entry));
    return new KafkaFeed(
        entry.key(),
        entry.require("kafka", "TOPIC").texts().stream().distinct().toList(),
        entry.find("format").map(it -> choice(it, List.of(Format.values()))).orElse(Format.JSON),
        entry.find("start").map(it -> it.parsed(KafkaTableSection::start)).orElse(Start.EARLIEST),
        ColumnsSection.read(entry.require("columns", "{NAME: TYPE}")),
        entry.textOrNull("filter"),
        entry.find("key").map(Setting::texts).orElse(List.of()),
        layout);
  }

  private static Rule rule(Setting entry) {
    Map<String, Rule.Merge> merge = new HashMap<>();
    for (Setting column :
        entry.find("merge").map(it -> it.asSection().entries()).orElse(List.of())) {
      merge.put(column.key(), choice(column, List.of(Rule.Merge.values())));
    }
    return new Rule(
        entry
            .find("hash")
            .map(it -> choice(it, List.of(Rule.Hash.values())))
            .orElse(Rule.Hash.NONE),
        entry.find("ttl").map(it -> it.parsed(Durations::parse).toMillis()).orElse(null),
        entry.textOrNull("time-column"),
        entry.textOrNull("compare"),
        entry.textOrNull("delete-column"),
        merge);
  }

  private static Start start(String text) {
    try {
      return switch (text) {
        case "earliest" -> Start.EARLIEST;
        case "latest" -> Start.LATEST;
        default -> new Start.At(OffsetDateTime.parse(text).toInstant());
      };
    } catch (DateTimeException e) {
      throw new IllegalArgumentException(
          "write earliest, latest, or a time with its offset, as in 2024-05-01T00:00:00Z.", e);
    }
  }

  private static <T extends Enum<T>> T choice(Setting setting, List<T> choices) {
    List<String> names =
        choices.stream().map(it -> it.name().toLowerCase(Locale.ROOT).replace('_', '-')).toList();
    String name = setting.text();
    if (!names.contains(name)) {
      throw setting.error(
          "%s cannot be \"%s\". %s".formatted(setting.key(), name, Names.suggest(name, names)));
    }
    return choices.get(names.indexOf(name));
  }
}
