package io.millrace.job.pipeline;

import io.millrace.connectors.row.PathColumn;
import io.millrace.connectors.row.type.Names;
import io.millrace.job.hierarchy.Hierarchy;
import java.util.List;
import java.util.function.Function;

/** A table's {@code path}: the column, and the hierarchy that fills it. */
record PathSection(PathColumn column, Hierarchy hierarchy) {
  private static final List<String> KEYS = List.of("hierarchy", "owners", "column");
  private static final List<String> OWNER_KEYS = List.of("column", "link");

  static PathSection read(Setting setting, List<Hierarchy> hierarchies) {
    Setting section = setting.asSection().withKeys(KEYS);
    Hierarchy hierarchy =
        choose(section.require("hierarchy", "NAME"), hierarchies, Hierarchy::name);
    Setting owners = section.require("owners", "[{column: COLUMN}]");
    if (owners.items().isEmpty()) {
      throw owners.error("owners is empty. Name a column that holds the id of a node or a link.");
    }
    PathColumn column =
        new PathColumn(
            section.find("column").map(Setting::text).orElse("path"),
            owners.items().stream().map(owner -> owner(owner, hierarchy)).toList());
    return new PathSection(column, hierarchy);
  }

  private static PathColumn.Owner owner(Setting owner, Hierarchy hierarchy) {
    if (!owner.isMapping()) {
      return new PathColumn.Owner(owner.text(), hierarchy.nodeIds());
    }
    return new PathColumn.Owner(
        owner.withKeys(OWNER_KEYS).require("column", "COLUMN").text(),
        owner
            .find("link")
            .map(link -> hierarchy.linkIds(choose(link, hierarchy.links(), Hierarchy.Link::name)))
            .orElse(hierarchy.nodeIds()));
  }

  private static <T> T choose(Setting setting, List<T> choices, Function<T, String> nameOf) {
    List<String> names = choices.stream().map(nameOf).toList();
    String name = setting.text();
    if (!names.contains(name)) {
      String remedy =
          names.isEmpty() ? "Define it under `hierarchies`." : Names.suggest(name, names);
      throw setting.error("there is no %s \"%s\". %s".formatted(setting.key(), name, remedy));
    }
    return choices.get(names.indexOf(name));
  }
}
