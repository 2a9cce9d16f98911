package io.millrace.connectors.postgres.catalog;

import static java.util.stream.Collectors.joining;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** What the user may do with some tables. The catalog is read once, for all of them. */
public final class TableRights {
  private final String user;
  private final String publication;
  private final boolean publicationExists;
  private final boolean mayPublish;
  private final Set<SourceTable> unpublished;
  private final Map<Integer, Rights> rights = new HashMap<>();

  private record User(String name, boolean mayPublish) {}

  private record Rights(int table, boolean reads, boolean owns, boolean hasPolicy) {}

  public TableRights(Postgres postgres, String pipeline, Collection<SourceTable> tables)
      throws SQLException {
    publication = Slot.nameFor(pipeline);
    Publication published = new Publication(postgres, publication);
    unpublished = Set.copyOf(published.missing(tables));
    publicationExists = published.exists();
    User current =
        postgres.one(
            PostgresSql.MAY_PUBLISH,
            row -> new User(row.getString(1), row.getBoolean(2)),
            publication);
    user = current.name();
    mayPublish = current.mayPublish();
    postgres
        .query(
            PostgresSql.RIGHTS,
            row ->
                new Rights(row.getInt(1), row.getBoolean(2), row.getBoolean(3), row.getBoolean(4)),
            tables.stream().mapToInt(SourceTable::oid).toArray())
        .forEach(each -> rights.put(each.table(), each));
  }

  /** What keeps the user from reading or publishing some of the tables, each with its remedy. */
  public List<String> problems(Collection<SourceTable> tables) {
    PostgresGrants grants = new PostgresGrants(user);
    List<String> problems = new ArrayList<>();
    for (SourceTable table : those(tables, Rights::hasPolicy)) {
      problems.add(
          "Row security on %s would hide rows from a load, but not from the WAL. Run: %s;"
              .formatted(table.name(), grants.bypassPolicies()));
    }
    List<SourceTable> unread = those(tables, each -> !each.reads());
    if (!unread.isEmpty()) {
      problems.add(
          "The PostgreSQL user %s may not read %s. Run: %s;"
              .formatted(
                  user,
                  unread.stream().map(table -> table.name().toString()).collect(joining(", ")),
                  String.join("; ", grants.reading(unread))));
    }
    List<SourceTable> missing = tables.stream().filter(unpublished::contains).toList();
    if (!those(missing, each -> !mayPublish || !each.owns()).isEmpty()) {
      problems.add(
          "The PostgreSQL user %s may not publish the pipeline's tables. Have their owner run: %s;"
              .formatted(
                  user,
                  publicationExists
                      ? PostgresSql.addToPublication(publication, missing)
                      : PostgresSql.createPublication(publication, missing)));
    }
    return problems;
  }

  /** A table that has been dropped since it was described is passed over. */
  private List<SourceTable> those(Collection<SourceTable> tables, Predicate<Rights> wanted) {
    return tables.stream()
        .filter(table -> Stream.ofNullable(rights.get(table.oid())).anyMatch(wanted))
        .toList();
  }
}
