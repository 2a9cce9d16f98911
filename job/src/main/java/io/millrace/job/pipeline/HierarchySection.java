package io.millrace.job.pipeline;

import io.millrace.job.hierarchy.Hierarchy;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads one entry of {@code hierarchies}. */
final class HierarchySection {
  private static final List<String> KEYS =
      List.of("postgres", "ancestors", "parent", "prefix", "paths-table", "links");
  private static final List<String> LINK_KEYS = List.of("postgres", "node", "paths-table");
  private static final String CHOICE =
      "Use `ancestors` for a column with the ids from the root to the node, or else `parent` for"
          + " one with the parent's id.";

  private HierarchySection() {}

  static Hierarchy read(Setting setting, Locations locations) {
    Setting entry = setting.as("hierarchy").withKeys(KEYS);
    entry.refuseBoth("ancestors", "parent", CHOICE);
    if (entry.find("ancestors").isEmpty() && entry.find("parent").isEmpty()) {
      throw entry.error("it has neither ancestors nor parent. " + CHOICE);
    }
    List<Setting> links =
        entry.find("links").stream()
            .flatMap(section -> section.entries().stream())
            .map(link -> link.as("link").withKeys(LINK_KEYS))
            .toList();
    Hierarchy hierarchy =
        new Hierarchy(
            name(entry),
            PostgresSection.source(entry),
            entry.textOrNull("ancestors"),
            entry.textOrNull("parent"),
            entry.textOrNull("prefix"),
            pathsTable(entry, locations),
            links.stream().map(link -> link(link, locations)).toList());
    locations.add(hierarchy.nodeIds(), entry);
    for (int i = 0; i < links.size(); i++) {
      locations.add(hierarchy.linkIds(hierarchy.links().get(i)), links.get(i));
    }
    return hierarchy;
  }

  private static Hierarchy.Link link(Setting entry, Locations locations) {
    return new Hierarchy.Link(
        name(entry),
        PostgresSection.source(entry),
        entry.require("node", "COLUMN").text(),
        pathsTable(entry, locations));
  }

  /** Names are joined by slashes into those of the hierarchy tables, which must differ. */
  private static String name(Setting entry) {
    if (entry.key().contains("/")) {
      throw entry.error("its name holds a /. Choose one without.");
    }
    return entry.key();
  }

  private static @Nullable String pathsTable(Setting entry, Locations locations) {
    entry.find("paths-table").ifPresent(table -> locations.claim(table.text(), table, entry));
    return entry.textOrNull("paths-table");
  }
}
