package io.millrace.job.init;

import static java.util.Objects.requireNonNull;

import io.millrace.connectors.postgres.catalog.References;
import io.millrace.connectors.postgres.catalog.SourceColumn;
import io.millrace.connectors.postgres.catalog.SourceTable;
import io.millrace.connectors.postgres.catalog.SourceType;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds hierarchies among tables: their nodes, the links into them, and the columns that name
 * owners.
 */
final class Trees {
  private static final Pattern ANCESTORS =
      Pattern.compile("(?i).*(traversal|ancest|lineage|path).*");
  private static final Pattern PARENT = Pattern.compile("(?i)parent(_?id)?");

  /** These point at a row of the same table without making it a parent. */
  private static final Pattern NO_PARENT =
      Pattern.compile("(?i).*(_by|creator|author|prev|next|merged|duplicate|moved|original).*");

  private static final Pattern PREFIX = Pattern.compile("(?i)(organi[sz]ation|org|tenant)_?id");

  /** By names alone, these own a row just if its table has another owner too. */
  private static final Pattern GROUP = Pattern.compile("(?i)group_?id");

  private final List<SourceTable> tables;
  private final References references;
  private final Map<Integer, Map<String, Integer>> targets = new HashMap<>();

  /**
   * A hierarchy.
   *
   * @param pointer the setting that leads to a node's parent: {@code ancestors} or {@code parent}
   * @param links for each link's table, its column with a node's id
   * @param owners for each table that can have a path, its owner columns, the most exact first
   */
  record Tree(
      SourceTable nodes,
      Map.Entry<String, String> pointer,
      Optional<String> prefix,
      Map<SourceTable, String> links,
      Map<SourceTable, List<Owner>> owners) {}

  /** A column with the id of a node, or of a row of a link's table. */
  record Owner(String column, @Nullable SourceTable link) {}

  Trees(List<SourceTable> tables, References references) throws SQLException {
    this.tables = tables;
    this.references = references;
    for (References.ForeignKey key : references.foreignKeys()) {
      targets
          .computeIfAbsent(key.table(), unused -> new HashMap<>())
          .put(key.column(), key.target());
    }
  }

  List<Tree> find() throws SQLException {
    List<Tree> trees = new ArrayList<>();
    for (SourceTable table : tables) {
      if (hasId(table)) {
        pointer(table).ifPresent(pointer -> trees.add(tree(table, pointer)));
      }
    }
    return trees;
  }

  private static boolean isInteger(@Nullable SourceType type) {
    return type != null && type.name().matches("int[248]");
  }

  private static boolean hasId(SourceTable table) {
    return table.key().size() == 1
        && isInteger(requireNonNull(table.column(table.key().get(0))).type());
  }

  private static Stream<String> integers(SourceTable table) {
    return table.columns().stream()
        .filter(column -> isInteger(column.type()))
        .map(SourceColumn::name);
  }

  private Optional<Map.Entry<String, String>> pointer(SourceTable table) throws SQLException {
    for (SourceColumn column : table.columns()) {
      if (isInteger(column.type().element())
          && references
              .endsInKey(table, column.name())
              .orElse(ANCESTORS.matcher(column.name()).matches())) {
        return Optional.of(Map.entry("ancestors", column.name()));
      }
    }
    return integers(table)
        .filter(column -> !table.key().contains(column) && !NO_PARENT.matcher(column).matches())
        .filter(column ->
            target(table, column)
                .map(oid -> oid == table.oid())
                .orElse(PARENT.matcher(column).matches()))
        .max(Comparator.comparing(column -> PARENT.matcher(column).matches()))
        .map(column -> Map.entry("parent", column));
  }

  private Optional<Integer> target(SourceTable table, String column) {
    return Optional.ofNullable(targets.getOrDefault(table.oid(), Map.of()).get(column));
  }

  /** By a foreign key, or without one by a name such as {@code personal_namespace_id}. */
  private List<String> columnsTo(SourceTable from, SourceTable to) {
    String name = to.name().name().toLowerCase(Locale.ROOT);
    Set<String> singulars =
        Set.copyOf(
            List.of(
                name,
                name.replaceFirst("ies$", "y"),
                name.replaceFirst("e?s$", ""),
                name.replaceFirst("s$", "")));
    Predicate<String> named =
        column ->
            singulars.stream()
                .anyMatch(
                    one -> ("_" + column.toLowerCase(Locale.ROOT)).endsWith("_" + one + "_id"));
    return integers(from)
        .filter(column -> !from.equals(to))
        .filter(column ->
            target(from, column).map(oid -> oid == to.oid()).orElseGet(() -> named.test(column)))
        .toList();
  }

  private Tree tree(SourceTable nodes, Map.Entry<String, String> pointer) {
    Map<SourceTable, String> links = new LinkedHashMap<>();
    for (SourceTable table : tables) {
      List<String> toNodes = columnsTo(table, nodes);
      if (hasId(table)
          && !toNodes.isEmpty()
          && tables.stream()
              .anyMatch(other -> !other.equals(nodes) && !columnsTo(other, table).isEmpty())) {
        // Of `namespace_id` and `project_namespace_id`, the longer is the row's own node.
        links.put(table, Collections.max(toNodes, Comparator.comparingInt(String::length)));
      }
    }
    Map<SourceTable, List<Owner>> owners = new LinkedHashMap<>();
    for (SourceTable table : tables) {
      List<Owner> own =
          links.containsKey(table)
              ? List.of(new Owner(links.get(table), null))
              : ownersOf(table, nodes, links.keySet());
      if (!table.equals(nodes) && !own.isEmpty()) {
        owners.put(table, own);
      }
    }
    return new Tree(
        nodes,
        pointer,
        integers(nodes).filter(PREFIX.asMatchPredicate()).findFirst(),
        links,
        owners);
  }

  private List<Owner> ownersOf(SourceTable table, SourceTable nodes, Set<SourceTable> links) {
    List<Owner> owners = new ArrayList<>();
    links.forEach(
        link -> columnsTo(table, link).forEach(column -> owners.add(new Owner(column, link))));
    List<String> toNodes = columnsTo(table, nodes);
    boolean hasOwner = !owners.isEmpty() || !toNodes.isEmpty();
    boolean groupsAreNodes =
        tables.stream()
            .noneMatch(each -> !each.equals(nodes) && each.name().name().matches("(?i)groups?"));
    integers(table)
        .filter(column ->
            toNodes.contains(column)
                || (hasOwner
                    && groupsAreNodes
                    && GROUP.matcher(column).matches()
                    && target(table, column).isEmpty()))
        .forEach(column -> owners.add(new Owner(column, null)));
    return owners;
  }
}
