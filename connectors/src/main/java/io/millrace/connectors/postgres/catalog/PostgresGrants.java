package io.millrace.connectors.postgres.catalog;

import static java.util.stream.Collectors.joining;

import java.util.Collection;
import java.util.List;

/** The statements that give a user what a pipeline needs of PostgreSQL. */
final class PostgresGrants {
  private final String user;

  PostgresGrants(String user) {
    this.user = PostgresSql.quote(user);
  }

  String replication() {
    return "ALTER ROLE " + user + " REPLICATION";
  }

  String bypassPolicies() {
    return "ALTER ROLE " + user + " BYPASSRLS";
  }

  /** The functions are as PostgreSQL itself spells them. */
  String execute(String functions) {
    return "GRANT EXECUTE ON FUNCTION %s TO %s".formatted(functions, user);
  }

  List<String> reading(Collection<SourceTable> tables) {
    List<TableName> names = tables.stream().map(SourceTable::name).toList();
    return List.of(
        "GRANT USAGE ON SCHEMA %s TO %s"
            .formatted(
                names.stream()
                    .map(TableName::schema)
                    .distinct()
                    .map(PostgresSql::quote)
                    .collect(joining(", ")),
                user),
        "GRANT SELECT ON %s TO %s"
            .formatted(names.stream().map(PostgresSql::quote).collect(joining(", ")), user));
  }
}
