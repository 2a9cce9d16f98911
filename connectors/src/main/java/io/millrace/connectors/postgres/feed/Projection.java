package io.millrace.connectors.postgres.feed;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.millrace.connectors.postgres.catalog.Selected;
import io.millrace.connectors.postgres.catalog.SourceColumn;
import io.millrace.connectors.postgres.catalog.SourceTable;
import io.millrace.connectors.row.BadSetting;
import io.millrace.connectors.row.Column;
import io.millrace.connectors.row.ColumnSetting;
import io.millrace.connectors.row.PathColumn;
import io.millrace.connectors.row.Storage;
import io.millrace.connectors.row.Table;
import io.millrace.connectors.row.TableDefinition;
import io.millrace.connectors.row.expression.Expression;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A feed, fitted to its source table as the catalog has it now. */
public final class Projection {
  private final Feed feed;
  private final SourceTable source;
  private final Table table;
  private final List<Output> outputs;
  private final @Nullable Formula filter;
  private final Shape shape;

  /**
   * Fits a feed to its source.
   *
   * @throws BadSetting if it does not fit
   */
  public Projection(Feed feed, SourceTable source) {
    this.feed = feed;
    this.source = source;
    source
        .flaw()
        .ifPresent(flaw -> {
          throw new BadSetting(feed.table(), "postgres", flaw);
        });
    Map<String, Output> byName = chooseColumns();
    List<Column> columns = byName.values().stream().map(Output::column).toList();
    List<String> key = source.key().stream().map(column -> keyColumn(column, byName)).toList();
    table = Table.of(new TableDefinition(feed.table(), columns, key, feed.layout()).validated());
    outputs =
        table.rowColumns().stream().map(each -> requireNonNull(byName.get(each.name()))).toList();
    filter = compileFilter();
    shape =
        new Shape(
            hash(basis()),
            partitionsUpTo(
                source.partitions().stream().mapToLong(SourceTable.Partition::oid).max().orElse(0)),
            source.columns().stream().mapToInt(SourceColumn::number).max().orElse(0),
            outputs.stream()
                .map(each -> new Shape.Part(each.column().name(), hash(each.origin())))
                .toList(),
            Set.of(),
            source.labels());
  }

  private Map<String, Output> chooseColumns() {
    List<String> include = feed.include();
    requireColumns("include", include == null ? List.of() : include);
    requireColumns("exclude", feed.exclude());
    checkMasks();
    Map<String, ColumnSetting> settings = new LinkedHashMap<>();
    for (String name : source.columnNames()) {
      boolean included = include == null || include.contains(name) || source.key().contains(name);
      if (included && !feed.exclude().contains(name)) {
        settings.put(name, new ColumnSetting(name, null, null, null, null, null));
      }
    }
    feed.columns().forEach(setting -> settings.put(setting.name(), setting));
    Map<String, Output> chosen = new LinkedHashMap<>();
    for (ColumnSetting setting : settings.values()) {
      try {
        chosen.put(setting.name(), output(setting));
      } catch (IllegalArgumentException e) {
        throw refuse("columns", "column \"" + setting.name() + "\": " + sentence(e));
      }
    }
    return chosen;
  }

  private void checkMasks() {
    Set<String> masked = feed.masks().columns().keySet();
    requireColumns("mask", List.copyOf(masked));
    PathColumn path = feed.layout().path();
    for (String column : masked) {
      if (source.key().contains(column)
          || (path != null
              && path.owners().stream().anyMatch(owner -> owner.column().equals(column)))) {
        throw refuse(
            "mask",
            "\"%s\" is part of the key or names an owner, so it cannot be masked. Take it out of `mask`."
                .formatted(column));
      }
    }
  }

  private Output output(ColumnSetting setting) {
    Set<String> masked = feed.masks().columns().keySet();
    if (masked.contains(setting.name())
        && setting.equals(new ColumnSetting(setting.name(), null, null, null, null, null))) {
      return feed.masks().output(requireNonNull(source.column(setting.name())));
    }
    Output output = Output.of(setting, source);
    for (Input input : output.inputs()) {
      if (masked.contains(input.column().name())) {
        throw new IllegalArgumentException(
            "it would show the masked column \"%s\". Remove it, or that mask"
                .formatted(input.column().name()));
      }
    }
    return output;
  }

  /** Whether a failure of these inputs' formula must not be told, as it could quote a value. */
  boolean hidesAny(List<Input> inputs) {
    return inputs.stream().anyMatch(input -> feed.hides(input.column().name()));
  }

  private void requireColumns(String setting, List<String> names) {
    for (String name : names) {
      if (source.column(name) == null) {
        throw refuse(setting, source.noSuchColumn(name));
      }
    }
  }

  private String keyColumn(String sourceColumn, Map<String, Output> byName) {
    return Stream.concat(Stream.ofNullable(byName.get(sourceColumn)), byName.values().stream())
        .filter(output -> output.copies(sourceColumn))
        .findFirst()
        .orElseThrow(() ->
            refuse(
                feed.exclude().contains(sourceColumn) ? "exclude" : "columns",
                "\"%s\" is part of the key of %s, so it cannot be excluded or computed. Keep it as it is."
                    .formatted(sourceColumn, source.name())))
        .column()
        .name();
  }

  private @Nullable Formula compileFilter() {
    String text = feed.filter();
    try {
      return text == null ? null : Formula.of(text, source, Expression::compileFilter);
    } catch (IllegalArgumentException e) {
      throw refuse("filter", "filter: " + sentence(e));
    }
  }

  private static String sentence(IllegalArgumentException e) {
    return String.valueOf(e.getMessage()).replaceFirst("(?<![.?])$", ".");
  }

  private BadSetting refuse(String setting, String problem) {
    return new BadSetting(feed.table(), setting, problem);
  }

  private static long hash(String text) {
    return Table.hash(text.getBytes(UTF_8));
  }

  /** All that decides which rows the table holds, and where, apart from what the WAL sends. */
  private String basis() {
    StringJoiner text = new StringJoiner("\0");
    text.add(source.oid() + " " + source.files()).add(feed.revision());
    text.add(filter == null ? "" : filter.origin());
    text.add(table.definition().sortKey() + " " + feed.layout().partitionBy());
    Storage.Retention retention = feed.layout().storageOrPlain().retention();
    text.add(retention == null ? "" : retention.column() + " " + retention.seconds());
    for (Output output : outputs.subList(0, table.placedCount())) {
      text.add(output.column().name()).add(output.column().type()).add(output.origin());
    }
    PathColumn path = table.path();
    if (path != null) {
      text.add(path.name());
      path.owners().forEach(owner -> text.add(owner.column()).add(owner.ids()));
    }
    return text.toString();
  }

  /** A hash of the files of the partitions up to an oid, with that oid in its low half. */
  long partitionsUpTo(long newest) {
    String files =
        source.partitions().stream()
            .filter(each -> each.oid() <= newest)
            .map(each -> each.oid() + ":" + each.file())
            .collect(joining(" "));
    return hash(files) << 32 | newest;
  }

  static long newestPartition(long packed) {
    return packed & 0xFFFF_FFFFL;
  }

  private Stream<Input> inputs() {
    return Stream.concat(
        outputs.stream().flatMap(output -> output.inputs().stream()),
        filter == null ? Stream.empty() : filter.inputs().stream());
  }

  /** What a read must select for these projections of one table. */
  public static List<Selected> select(List<Projection> projections) {
    return projections.stream()
        .flatMap(Projection::inputs)
        .map(Input::selected)
        .distinct()
        .toList();
  }

  /** The same, for their keys alone. */
  public static List<Selected> selectKeys(List<Projection> projections) {
    return projections.stream()
        .flatMap(each -> each.outputs.stream().limit(each.table.keyCount()))
        .map(output -> requireNonNull(output.input()).selected())
        .distinct()
        .toList();
  }

  public Feed feed() {
    return feed;
  }

  public Table table() {
    return table;
  }

  SourceTable source() {
    return source;
  }

  public Shape shape() {
    return shape;
  }

  /** What a load must find unchanged in each of its chunks. It is never 0. */
  public long fingerprint() {
    return fingerprint(shape.partitions());
  }

  /** Whether a load that began with this fingerprint can go on. It ignores newer partitions. */
  public boolean isStillAsAt(long fingerprint) {
    return fingerprint(partitionsUpTo(newestPartition(fingerprint))) == fingerprint;
  }

  private long fingerprint(long partitions) {
    String origins =
        shape.parts().stream().map(part -> Long.toString(part.origin())).collect(joining(" "));
    return (hash(shape.basis() + " " + table.fingerprint() + " " + origins + " " + partitions) | 1)
            << 32
        | newestPartition(partitions);
  }

  /** In the order of a row. */
  List<Output> outputs() {
    return outputs;
  }

  @Nullable Formula filter() {
    return filter;
  }
}
