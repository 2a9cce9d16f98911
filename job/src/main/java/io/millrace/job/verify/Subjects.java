package io.millrace.job.verify;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.hash.Hashing;
import io.millrace.connectors.clickhouse.server.ClickHouse;
import io.millrace.connectors.postgres.catalog.Postgres;
import io.millrace.connectors.postgres.catalog.Slot;
import io.millrace.connectors.postgres.catalog.SourceColumn;
import io.millrace.connectors.postgres.catalog.SourceTable;
import io.millrace.connectors.postgres.catalog.TableName;
import io.millrace.connectors.postgres.feed.Feed;
import io.millrace.connectors.postgres.feed.Masks;
import io.millrace.connectors.postgres.feed.Plan;
import io.millrace.connectors.postgres.feed.Projection;
import io.millrace.connectors.postgres.feed.Selection;
import io.millrace.connectors.row.BadSetting;
import io.millrace.connectors.row.Column;
import io.millrace.connectors.row.ColumnSetting;
import io.millrace.connectors.row.Mode;
import io.millrace.connectors.row.PathColumn;
import io.millrace.connectors.row.Refusal;
import io.millrace.connectors.row.Table;
import io.millrace.connectors.row.type.ColumnTypes;
import io.millrace.job.hierarchy.Hierarchy;
import io.millrace.job.hierarchy.HierarchyTables;
import io.millrace.job.pipeline.Pipeline;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Fits a pipeline to both catalogs, and says what each of its tables should hold. */
final class Subjects {
  private final Pipeline pipeline;
  private final Postgres postgres;
  private final Map<TableName, SourceTable> sources = new HashMap<>();
  private final Map<String, Paths> paths = new HashMap<>();
  private final Map<String, Map<String, String>> stored = new HashMap<>();
  private final List<Subject> subjects = new ArrayList<>();

  private Subjects(Pipeline pipeline, Postgres postgres) {
    this.pipeline = pipeline;
    this.postgres = postgres;
  }

  /** Those of the pipeline's PostgreSQL tables and paths tables that are wanted. */
  static List<Subject> of(
      Pipeline pipeline, Postgres postgres, ClickHouse clickhouse, Predicate<String> wanted)
      throws SQLException {
    Subjects all = new Subjects(pipeline, postgres);
    clickhouse.query(
        CopySql.columns(pipeline.clickhouse().database()),
        row ->
            all.stored
                .computeIfAbsent(row.getString(1), table -> new HashMap<>())
                .put(row.getString(2), row.getString(3)));
    try {
      all.add(all.readable(wanted), wanted);
    } catch (BadSetting e) {
      throw pipeline.locate(e);
    }
    return all.subjects;
  }

  /** The feeds, less a wildcard's that cannot be read. A wanted copy of such a one is refused. */
  private List<Feed> readable(Predicate<String> wanted) throws SQLException {
    Selection selection = pipeline.selection();
    Selection.Resolved resolved = selection.resolve(postgres);
    List<Feed> feeds = new ArrayList<>(resolved.feeds());
    for (Selection.Obstacle obstacle : selection.obstacles(resolved, postgres, pipeline.name())) {
      String table = obstacle.table();
      if (table != null && stored.containsKey(table) && wanted.test(table)) {
        throw new Refusal("The copy " + table + " cannot be compared. " + obstacle.reason());
      }
      feeds.removeIf(feed -> feed.table().equals(table));
    }
    return feeds;
  }

  private void add(List<Feed> feeds, Predicate<String> wanted) throws SQLException {
    Plan.describe(postgres, feeds, Slot.nameFor(pipeline.name()))
        .forEach(source -> sources.put(source.name(), source));
    for (Feed feed : feeds) {
      if (feed.layout().mode() == Mode.HIERARCHY) {
        HierarchyTables.check(feed, source(feed.source()));
      }
    }
    for (Hierarchy hierarchy : pipeline.hierarchies()) {
      Paths.Nodes nodes = new Paths.Nodes(hierarchy, source(hierarchy.source()));
      paths.put(hierarchy.nodeIds(), nodes);
      for (Hierarchy.Link link : hierarchy.links()) {
        paths.put(
            hierarchy.linkIds(link), new Paths.Links(link.node(), source(link.source()), nodes));
      }
    }
    for (Feed feed : feeds) {
      if (feed.layout().mode() != Mode.HIERARCHY && wanted.test(feed.table())) {
        addTable(feed, source(feed.source()));
      }
    }
    for (var entry : HierarchyTables.pathsTables(pipeline.hierarchies()).entrySet()) {
      if (wanted.test(entry.getValue().name())) {
        addPathsTable(entry.getValue(), requireNonNull(paths.get(entry.getKey())));
      }
    }
  }

  private SourceTable source(TableName name) {
    return requireNonNull(sources.get(name));
  }

  private void addTable(Feed feed, SourceTable source) throws SQLException {
    Table table = new Projection(feed, source).table();
    List<Field> fields = new ArrayList<>();
    table.rowColumns().forEach(column -> fields.add(field(feed, source, column.name())));
    List<String> notes = new ArrayList<>();
    PathColumn path = table.path();
    if (path != null) {
      List<Field.Owner> owners =
          path.owners().stream()
              .flatMap(owner -> owner(fields.get(table.indexOf(owner.column())), owner).stream())
              .toList();
      if (owners.size() == path.owners().size()) {
        fields.add(field(feed.table(), path.name(), new Field.Located(owners), null));
      } else {
        notes.add(
            "Its paths were not compared, as an owner is not an integer column of PostgreSQL.");
      }
    }
    String filter = feed.filter();
    subjects.add(
        new Subject(
            subjects.size(),
            feed.table(),
            source,
            fields,
            filter == null ? null : Formula.of(filter, source),
            feed.layout().storageOrPlain().retention(),
            postgres.blocks(source.name()).most(),
            notes));
  }

  private Optional<Field.Owner> owner(Field field, PathColumn.Owner owner) {
    return Summand.integer(field)
        .map(id -> new Field.Owner(id, id + " <> 0", requireNonNull(paths.get(owner.ids()))));
  }

  private void addPathsTable(Table table, Paths own) throws SQLException {
    SourceTable source = own.table();
    SourceColumn id = requireNonNull(source.column(source.key().get(0)));
    List<Column> columns = table.rowColumns();
    Field.Located path =
        new Field.Located(List.of(new Field.Owner(SourceSql.column(id), "true", own)));
    List<Field> fields =
        List.of(
            field(table.name(), columns.get(0).name(), new Field.Copied(id), null),
            field(table.name(), columns.get(1).name(), path, null));
    long blocks = postgres.blocks(source.name()).most();
    subjects.add(
        new Subject(subjects.size(), table.name(), source, fields, null, null, blocks, List.of()));
  }

  private Field field(Feed feed, SourceTable source, String name) {
    ColumnSetting setting =
        feed.columns().stream()
            .filter(each -> each.name().equals(name))
            .findAny()
            .orElse(new ColumnSetting(name, null, null, null, null, null));
    return field(feed.table(), name, origin(feed.masks(), source, setting), setting.fallback());
  }

  private static Field.Origin origin(Masks masks, SourceTable source, ColumnSetting setting) {
    String expr = setting.expr();
    if (expr != null) {
      return new Field.Computed(Formula.of(expr, source));
    }
    SourceColumn column = requireNonNull(source.column(setting.source()));
    Masks.Kind mask = masks.columns().get(column.name());
    if (mask == Masks.Kind.HASH) {
      return new Field.Hashed(column, Hashing.hmacSha256(masks.key().reveal().getBytes(UTF_8)));
    }
    return mask == null ? new Field.Copied(column) : new Field.Blanked();
  }

  /** The type is the stored one, which stays wide when the source's narrows. */
  private Field field(String table, String name, Field.Origin origin, @Nullable Object fallback) {
    String type = stored.getOrDefault(table, Map.of()).get(name);
    if (type == null) {
      throw new Refusal(
          "ClickHouse has no %stable \"%s\". Run the job until `millrace wait` returns, and `millrace resync` the table if it was changed by hand."
              .formatted(
                  stored.containsKey(table) ? "column \"" + name + "\" in the " : "", table));
    }
    return new Field(name, ColumnTypes.parse(type), origin, fallback);
  }
}
