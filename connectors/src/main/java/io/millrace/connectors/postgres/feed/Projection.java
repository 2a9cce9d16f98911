package io.millrace.connectors.postgres.feed;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.millrace.connectors.postgres.catalog.PostgresSql;
import io.millrace.connectors.postgres.catalog.Selected;
import io.millrace.connectors.postgres.catalog.SourceTable;
import io.millrace.connectors.row.BadSetting;
import io.millrace.connectors.row.Column;
import io.millrace.connectors.row.ColumnSetting;
import io.millrace.connectors.row.Table;
import io.millrace.connectors.row.TableDefinition;
import io.millrace.connectors.row.expression.Expression;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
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
  private final long fingerprint;

  /**
   * Fits a feed to its source.
   *
   * @throws BadSetting if it does not fit
   */
  public Projection(Feed feed, SourceTable source) {
    this.feed = feed;
    this.source = source;
    checkSource();
    Map<String, Output> byName = chooseColumns();
    List<Column> columns = byName.values().stream().map(Output::column).toList();
    List<String> key = source.key().stream().map(column -> keyColumn(column, byName)).toList();
    table = Table.of(new TableDefinition(feed.table(), columns, key, feed.layout()).validated());
    outputs =
        table.rowColumns().stream().map(each -> requireNonNull(byName.get(each.name()))).toList();
    filter = compileFilter();
    fingerprint = Table.hash(describe().getBytes(UTF_8));
  }

  private void checkSource() {
    String quoted = PostgresSql.quote(source.name());
    if (source.kind() == SourceTable.Kind.NOT_LOGGED) {
      throw refuse(
          "postgres",
          source.name()
              + " is a view, or is unlogged or foreign, so its changes are not in the WAL. Name an ordinary table.");
    }
    if (source.key().isEmpty()) {
      throw refuse(
          "postgres",
          "%s has no key by which the WAL names its rows. Add a primary key that is not deferrable, or with a unique index on NOT NULL columns run: ALTER TABLE %s REPLICA IDENTITY USING INDEX <index>;"
              .formatted(source.name(), quoted));
    }
  }

  private Map<String, Output> chooseColumns() {
    List<String> include = feed.include();
    requireColumns("include", include == null ? List.of() : include);
    requireColumns("exclude", feed.exclude());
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
        chosen.put(setting.name(), Output.of(setting, source));
      } catch (IllegalArgumentException e) {
        throw refuse("columns", "column \"" + setting.name() + "\": " + sentence(e));
      }
    }
    return chosen;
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
        .orElseThrow(
            () ->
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

  /** All that decides what the table holds, apart from the changes that the WAL sends. */
  private String describe() {
    StringJoiner text = new StringJoiner("\0");
    text.add(table.fingerprint() + " " + source.oid() + " " + source.files()).add(feed.revision());
    text.add(filter == null ? "" : filter.text());
    for (Output output : outputs) {
      Formula formula = output.formula();
      text.add(formula == null ? "" : formula.text()).add(Arrays.toString(output.fallback()));
    }
    inputs().forEach(input -> text.add(input.column().number() + " " + input.column().typeOid()));
    return text.toString();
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

  /** Differs whenever the table must be loaded again. */
  public long fingerprint() {
    return fingerprint;
  }

  /** In the order of a row. */
  List<Output> outputs() {
    return outputs;
  }

  @Nullable Formula filter() {
    return filter;
  }
}
