package io.millrace.connectors.postgres.feed;

import static java.util.Objects.requireNonNull;

import io.millrace.connectors.postgres.catalog.Postgres;
import io.millrace.connectors.postgres.catalog.SourceTable;
import io.millrace.connectors.postgres.catalog.TableName;
import io.millrace.connectors.row.BadSetting;
import io.millrace.connectors.row.type.Names;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** One PostgreSQL table, and the projections of all the feeds that read it. */
public record Plan(SourceTable source, List<Projection> projections) {
  /** Fits those of the feeds that read this table. */
  public static Plan of(SourceTable source, List<Feed> feeds) {
    return new Plan(
        source,
        feeds.stream()
            .filter(feed -> feed.source().equals(source.name()))
            .map(feed -> new Projection(feed, source))
            .toList());
  }

  /** Reads the catalog for the feeds' tables, in their order, and refuses one that is missing. */
  public static List<SourceTable> describe(Postgres postgres, List<Feed> feeds, String publication)
      throws SQLException {
    List<TableName> names = feeds.stream().map(Feed::source).distinct().toList();
    Map<TableName, SourceTable> tables = postgres.describe(names, publication);
    for (Feed feed : feeds) {
      if (!tables.containsKey(feed.source())) {
        throw new BadSetting(
            feed.table(),
            "postgres",
            "PostgreSQL has no table %s. %s"
                .formatted(
                    feed.source(),
                    Names.suggest(
                        feed.source().toString(),
                        postgres.tableNames().stream().map(TableName::toString).toList())));
      }
    }
    return names.stream().map(name -> requireNonNull(tables.get(name))).toList();
  }

  public Plan only(Predicate<Projection> wanted) {
    return new Plan(source, projections.stream().filter(wanted).toList());
  }
}
