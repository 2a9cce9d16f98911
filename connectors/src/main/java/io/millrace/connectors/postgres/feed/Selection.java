package io.millrace.connectors.postgres.feed;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import io.millrace.connectors.postgres.catalog.Postgres;
import io.millrace.connectors.postgres.catalog.SourceTable;
import io.millrace.connectors.postgres.catalog.TableName;
import io.millrace.connectors.postgres.catalog.TableRights;
import io.millrace.connectors.row.BadSetting;
import io.millrace.connectors.row.Column;
import io.millrace.connectors.row.Mode;
import java.io.Serializable;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All that a source reads. A table that a feed names is never matched by a wildcard too, so what
 * that feed excludes or masks has no other way out.
 *
 * @param taken the names of the pipeline's other tables
 * @param loadRate the most rows a second that all loads read together, or 0 for no limit
 */
public record Selection(
    List<Feed> feeds, List<Wildcard> wildcards, Set<String> taken, long loadRate)
    implements Serializable {

  public static Selection of(List<Feed> feeds) {
    return new Selection(feeds, List.of(), Set.of(), 0);
  }

  /**
   * What the wildcards match now.
   *
   * @param feeds the named ones, and then one for each table that is matched and can be followed
   * @param matched the sources of the latter, by the names of their copies
   * @param unfit for each other table that is matched, why it cannot be
   */
  public record Resolved(
      List<Feed> feeds, Map<String, SourceTable> matched, Map<TableName, BadSetting> unfit) {
    /**
     * The feeds, less the matched ones whose sources the user may not read or publish. A table that
     * is made while the job runs often gets its grants later.
     *
     * @param copied the tables that stay in any case, as they have a copy that would drift
     * @param reasons is told why each is left out, with the remedy
     */
    public List<Feed> permitted(
        Postgres postgres, String pipeline, Set<String> copied, Consumer<String> reasons)
        throws SQLException {
      Map<String, List<String>> denied =
          denied(postgres, pipeline, table -> !copied.contains(table));
      denied.values().forEach(problems -> problems.forEach(reasons));
      return feeds.stream().filter(feed -> !denied.containsKey(feed.table())).toList();
    }

    /** What keeps the user from some matched tables' sources, by the names of their copies. */
    private Map<String, List<String>> denied(
        Postgres postgres, String pipeline, Predicate<String> wanted) throws SQLException {
      Map<String, SourceTable> sources = Maps.filterKeys(matched, wanted::test);
      if (sources.isEmpty()) {
        return Map.of();
      }
      TableRights rights = new TableRights(postgres, pipeline, sources.values());
      Map<String, List<String>> denied = new TreeMap<>();
      sources.forEach((table, source) -> denied.put(table, rights.problems(List.of(source))));
      denied.values().removeIf(List::isEmpty);
      return Collections.unmodifiableMap(denied);
    }
  }

  /**
   * Why a table that a wildcard matches cannot be loaded as things stand, with the remedy.
   *
   * @param table the name of its copy, or null if another table has that name
   */
  public record Obstacle(TableName source, @Nullable String table, String reason) {}

  /** One for each matched table that is unfit, or that the user may not read or publish. */
  public List<Obstacle> obstacles(Resolved resolved, Postgres postgres, String pipeline)
      throws SQLException {
    Map<TableName, String> reasons =
        new LinkedHashMap<>(Maps.transformValues(resolved.unfit(), BadSetting::problem));
    resolved
        .denied(postgres, pipeline, table -> true)
        .forEach((table, problems) ->
            reasons.put(
                requireNonNull(resolved.matched().get(table)).name(), String.join(" ", problems)));
    List<Obstacle> obstacles = new ArrayList<>();
    reasons.forEach((source, reason) ->
        obstacles.add(new Obstacle(source, copyOf(source).map(Feed::table).orElse(null), reason)));
    return obstacles;
  }

  /** A matched table's feed, unless an earlier wildcard gives its name to another table. */
  public Optional<Feed> copyOf(TableName source) {
    return matched(source).filter(each -> feed(each.table()).equals(Optional.of(each)));
  }

  /** The feeds of one source table. */
  public List<Feed> feedsOf(TableName source) {
    return Stream.concat(
            feeds.stream().filter(feed -> feed.source().equals(source)), matched(source).stream())
        .toList();
  }

  private Optional<Feed> matched(TableName source) {
    if (isNamed(source)) {
      return Optional.empty();
    }
    return wildcards.stream()
        .flatMap(wildcard -> wildcard.feedFor(source).stream())
        .findFirst()
        .filter(feed -> isFree(feed.table()));
  }

  private boolean isNamed(TableName source) {
    return feeds.stream()
        .anyMatch(feed -> feed.source().equals(source) && feed.layout().mode() != Mode.HIERARCHY);
  }

  private boolean isFree(String table) {
    return !taken.contains(table)
        && !table.startsWith("_millrace_")
        && feeds.stream().noneMatch(feed -> feed.table().equals(table));
  }

  /** The feed that fills a table, if any could. */
  public Optional<Feed> feed(String table) {
    return Stream.concat(
            feeds.stream(),
            wildcards.stream()
                .flatMap(wildcard -> wildcard.sourceOf(table).flatMap(this::matched).stream()))
        .filter(feed -> feed.table().equals(table))
        .findFirst();
  }

  public Resolved resolve(Postgres postgres) throws SQLException {
    if (wildcards.isEmpty()) {
      return new Resolved(feeds, Map.of(), Map.of());
    }
    List<TableName> names =
        postgres.tableNames().stream()
            .filter(name -> !isNamed(name))
            .filter(
                name -> wildcards.stream().anyMatch(wildcard -> wildcard.feedFor(name).isPresent()))
            .toList();
    Map<TableName, SourceTable> tables = postgres.describe(names, "");
    List<Feed> all = new ArrayList<>(feeds);
    Map<String, SourceTable> matched = new HashMap<>();
    Map<TableName, BadSetting> unfit = new LinkedHashMap<>();
    for (TableName name : names) {
      SourceTable table = tables.get(name);
      Optional<Feed> feed = copyOf(name);
      Optional<String> flaw =
          feed.isEmpty()
              ? Optional.of(name + " would get a name that another table has.")
              : Optional.ofNullable(table).flatMap(Selection::flaw);
      if (flaw.isPresent()) {
        String wildcard =
            wildcards.stream()
                .filter(each -> each.feedFor(name).isPresent())
                .findFirst()
                .orElseThrow()
                .name();
        unfit.put(
            name,
            new BadSetting(
                wildcard, "postgres", flaw.get() + " To leave it out, list it under `except`."));
      } else if (table != null) {
        all.add(feed.orElseThrow());
        matched.put(feed.orElseThrow().table(), table);
      }
    }
    return new Resolved(all, matched, unfit);
  }

  /** Why a table cannot be mirrored as it is, with the remedy, if it cannot. */
  private static Optional<String> flaw(SourceTable table) {
    return table
        .flaw()
        .or(() ->
            Stream.of(Column.VERSION, Column.DELETED)
                .filter(own -> table.column(own) != null)
                .findFirst()
                .map(own ->
                    "%s has a column \"%s\", and so does each copy. Give it an entry of its own that excludes the column, and adds it under another name with `from`."
                        .formatted(table.name(), own)));
  }
}
