package io.millrace.job.pipeline;

import io.millrace.connectors.postgres.feed.Feed;
import io.millrace.connectors.postgres.feed.Masks;
import io.millrace.connectors.postgres.feed.Wildcard;
import io.millrace.connectors.row.Layout;
import io.millrace.connectors.row.Mode;
import io.millrace.job.hierarchy.Hierarchy;
import java.util.List;
import java.util.Optional;

/** Reads an entry of {@code tables} that names no topic. */
final class TableSection {
  static final List<String> KEYS =
      List.of(
          "postgres",
          "kafka",
          "include",
          "exclude",
          "columns",
          "path",
          "order-by",
          "partition-by",
          "filter",
          "mask",
          "indexes",
          "settings",
          "retention");

  private TableSection() {}

  /** Reads an entry with a {@code *} in its name. */
  static Wildcard wildcard(Setting setting, Locations locations) {
    Setting entry = setting.as("table").withKeys(List.of("postgres", "except"));
    locations.claim(entry.key(), entry, entry);
    if (entry.key().indexOf('*') != entry.key().lastIndexOf('*')) {
      throw entry.error(
          "a name has one * at most, which stands for the source table's name. Keep one.");
    }
    return new Wildcard(
        entry.key(),
        PostgresSection.source(entry),
        entry.find("except").map(Setting::texts).orElse(List.of()));
  }

  static Feed read(
      Setting setting,
      List<Hierarchy> hierarchies,
      Optional<Setting> maskKey,
      Locations locations) {
    Setting entry = setting.as("table").withKeys(KEYS);
    locations.claim(entry.key(), entry, entry);
    if (entry.find("postgres").isEmpty()) {
      throw entry.error("it has no source. Add `postgres: SCHEMA.TABLE` or `kafka: TOPIC`.");
    }
    if (PostgresSection.source(entry).name().endsWith("*")) {
      throw entry.error(
          "it reads many tables, so its own name needs a * for theirs. Name it \"*\", in quotes.");
    }
    entry.refuseBoth("include", "exclude", "List the columns to take, or those to leave.");
    Optional<PathSection> path = entry.find("path").map(it -> PathSection.read(it, hierarchies));
    Layout layout =
        new Layout(
            Mode.MIRROR,
            entry.find("order-by").map(KeyExpressions::read).orElse(List.of()),
            entry.find("partition-by").map(KeyExpressions::readAsOne).orElse(null),
            path.map(PathSection::column).orElse(null),
            null,
            StorageSection.read(entry));
    return new Feed(
            entry.key(),
            PostgresSection.source(entry),
            entry.find("include").map(Setting::texts).orElse(null),
            entry.find("exclude").map(Setting::texts).orElse(List.of()),
            entry.find("columns").map(ColumnsSection::read).orElse(List.of()),
            entry.textOrNull("filter"),
            layout,
            path.map(it -> it.hierarchy().allIds()).orElse(List.of()))
        .with(entry.find("mask").map(mask -> MaskSection.read(mask, maskKey)).orElse(Masks.NONE));
  }
}
