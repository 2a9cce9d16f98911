package io.millrace.job.hierarchy;

import static java.util.Objects.requireNonNull;

import io.millrace.connectors.postgres.catalog.SourceColumn;
import io.millrace.connectors.postgres.catalog.SourceTable;
import io.millrace.connectors.postgres.catalog.SourceType;
import io.millrace.connectors.postgres.catalog.TableName;
import io.millrace.connectors.postgres.feed.Feed;
import io.millrace.connectors.postgres.feed.Masks;
import io.millrace.connectors.row.BadSetting;
import io.millrace.connectors.row.Column;
import io.millrace.connectors.row.ColumnSetting;
import io.millrace.connectors.row.Layout;
import io.millrace.connectors.row.Mode;
import io.millrace.connectors.row.Table;
import io.millrace.connectors.row.TableDefinition;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The tables that a hierarchy is made of: one feed for its nodes and one for each link, and the
 * paths tables. After its key, a feed's row holds only integers: a node's prefix and then its
 * parent or ancestors, or a link's node.
 */
public final class HierarchyTables {
  private static final String PREFIX = "_millrace_prefix";
  private static final String POINTER = "_millrace_pointer";

  private HierarchyTables() {}

  public static List<Feed> feeds(Hierarchy hierarchy) {
    List<ColumnSetting> columns = new ArrayList<>();
    String prefix = hierarchy.prefix();
    String ancestors = hierarchy.ancestors();
    if (prefix != null) {
      columns.add(new ColumnSetting(PREFIX, "Int64", prefix, null, 0L, null));
    }
    columns.add(
        ancestors == null
            ? ColumnSetting.renamed(POINTER, "Nullable(Int64)", requireNonNull(hierarchy.parent()))
            : ColumnSetting.renamed(POINTER, "Array(Nullable(Int64))", ancestors));
    List<Feed> feeds = new ArrayList<>();
    feeds.add(
        feed(hierarchy.nodeIds(), hierarchy.source(), columns, List.of(), hierarchy.pathsTable()));
    for (Hierarchy.Link link : hierarchy.links()) {
      List<ColumnSetting> node =
          List.of(ColumnSetting.renamed(POINTER, "Nullable(Int64)", link.node()));
      Feed nodes = feeds.get(0);
      // The same integers mean other paths when the nodes are defined otherwise.
      String revision = link.pathsTable() + " " + (prefix != null) + " " + (ancestors != null);
      feeds.add(
          feed(hierarchy.linkIds(link), link.source(), node, List.of(nodes.table()), revision));
    }
    return feeds;
  }

  private static Feed feed(
      String ids,
      TableName source,
      List<ColumnSetting> columns,
      List<String> after,
      @Nullable String revision) {
    return new Feed(
        ids,
        source,
        List.of(),
        List.of(),
        columns,
        null,
        Layout.of(Mode.HIERARCHY),
        after,
        String.valueOf(revision),
        Masks.NONE);
  }

  /** The paths tables, by the name of the hierarchy table that each comes from. */
  public static Map<String, Table> pathsTables(List<Hierarchy> hierarchies) {
    Map<String, Table> tables = new LinkedHashMap<>();
    for (Hierarchy hierarchy : hierarchies) {
      addPathsTable(tables, hierarchy.nodeIds(), hierarchy.pathsTable());
      hierarchy
          .links()
          .forEach(link -> addPathsTable(tables, hierarchy.linkIds(link), link.pathsTable()));
    }
    return tables;
  }

  private static void addPathsTable(Map<String, Table> tables, String ids, @Nullable String name) {
    if (name != null) {
      tables.put(ids, byId(name, "path", Mode.MIRROR));
    }
  }

  /** What the keeper broadcasts: an id, and the row's integers as varints. */
  static Table packed(String ids) {
    return byId(ids, "integers", Mode.HIERARCHY);
  }

  private static Table byId(String name, String column, Mode mode) {
    List<Column> columns = List.of(new Column("id", "Int64"), new Column(column, "String"));
    return Table.of(new TableDefinition(name, columns, List.of("id"), Layout.of(mode)));
  }

  /** Refuses a source whose ids are not integers. */
  public static void check(Feed feed, SourceTable source) {
    if (source.key().size() > 1) {
      throw new BadSetting(
          feed.table(),
          "postgres",
          "%s has the key %s, and an id is one integer. Name a table with such a key."
              .formatted(source.name(), source.key()));
    }
    source.key().forEach(key -> checkInteger(feed, "postgres", source, key));
    for (ColumnSetting column : feed.columns()) {
      boolean isArray = requireNonNull(column.type()).startsWith("Array");
      String pointer = isArray ? "ancestors" : feed.after().isEmpty() ? "parent" : "node";
      checkInteger(
          feed, column.name().equals(PREFIX) ? "prefix" : pointer, source, column.source());
    }
  }

  private static void checkInteger(Feed feed, String setting, SourceTable source, String name) {
    SourceColumn column = source.column(name);
    if (column == null) {
      throw new BadSetting(feed.table(), setting, source.noSuchColumn(name));
    }
    boolean wantsArray = setting.equals("ancestors");
    SourceType type = wantsArray ? column.type().element() : column.type();
    if (type == null || !type.name().matches("int[248]")) {
      throw new BadSetting(
          feed.table(),
          setting,
          "the column \"%s\" of %s is not %s, and ids are integers. Name a column that is."
              .formatted(name, source.name(), wantsArray ? "an array of integers" : "an integer"));
    }
  }
}
