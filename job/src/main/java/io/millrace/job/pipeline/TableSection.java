package io.millrace.job.pipeline;

import io.millrace.connectors.postgres.feed.Feed;
import io.millrace.connectors.row.Layout;
import io.millrace.connectors.row.Mode;
import io.millrace.job.hierarchy.Hierarchy;
import java.util.List;
import java.util.Optional;

/** Reads an entry of {@code tables} that names no topic. */
final class TableSection {
  private static final List<String> KEYS =
      List.of(
          "postgres",
          "kafka",
          "include",
          "exclude",
          "columns",
          "path",
          "order-by",
          "partition-by",
          "filter");

  private TableSection() {}

  static Feed read(Setting setting, List<Hierarchy> hierarchies, Locations locations) {
    Setting entry = setting.as("table").withKeys(KEYS);
    locations.claim(entry.key(), entry, entry);
    if (entry.find("postgres").isEmpty()) {
      throw entry.error("it has no source. Add `postgres: SCHEMA.TABLE` or `kafka: TOPIC`.");
    }
    entry.refuseBoth("include", "exclude", "List the columns to take, or those to leave.");
    Optional<PathSection> path = entry.find("path").map(it -> PathSection.read(it, hierarchies));
    Layout layout =
        new Layout(
            Mode.MIRROR,
            entry.find("order-by").map(KeyExpressions::read).orElse(List.of()),
            entry.find("partition-by").map(KeyExpressions::readAsOne).orElse(null),
            path.map(PathSection::column).orElse(null));
    return new Feed(
        entry.key(),
        PostgresSection.source(entry),
        entry.find("include").map(Setting::texts).orElse(null),
        entry.find("exclude").map(Setting::texts).orElse(List.of()),
        entry.find("columns").map(ColumnsSection::read).orElse(List.of()),
        entry.textOrNull("filter"),
        layout,
        path.map(it -> it.hierarchy().allIds()).orElse(List.of()));
  }
}
