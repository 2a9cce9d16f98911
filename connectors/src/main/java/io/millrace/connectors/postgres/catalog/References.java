package io.millrace.connectors.postgres.catalog;

import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/** How tables point at each other, as far as the catalog and a sample of rows tell. */
public final class References {
  private static final String FOREIGN_KEYS =
      """
      select k.conrelid::int4, a.attname, k.confrelid::int4
      from pg_constraint k
      join pg_attribute a on a.attrelid = k.conrelid and a.attnum = k.conkey[1]
      join pg_constraint p on p.conrelid = k.confrelid and p.contype = 'p' and p.conkey = k.confkey
      where k.contype = 'f' and cardinality(k.conkey) = 1
      """;

  private static final String ENDS_IN_KEY =
      """
      select bool_and(ids[array_upper(ids, 1)] = id)
      from (select %s ids, %s id from %s limit 1000) sample where cardinality(ids) > 0
      """;

  private static final String NOT_ALLOWED = "42501";

  private final Postgres postgres;

  /** A column that holds the primary key of a table. Tables are given by their oids. */
  public record ForeignKey(int table, String column, int target) {}

  public References(Postgres postgres) {
    this.postgres = postgres;
  }

  public List<ForeignKey> foreignKeys() throws SQLException {
    return postgres.query(
        FOREIGN_KEYS, row -> new ForeignKey(row.getInt(1), row.getString(2), row.getInt(3)));
  }

  /** Whether an array column ends in its own row's key. Empty if no row that tells can be read. */
  public Optional<Boolean> endsInKey(SourceTable table, String column) throws SQLException {
    String query =
        ENDS_IN_KEY.formatted(
            PostgresSql.quote(column),
            PostgresSql.quote(table.key().get(0)),
            PostgresSql.rowsOf(table));
    try {
      return postgres.one(query, row -> Optional.ofNullable((Boolean) row.getObject(1)));
    } catch (SQLException e) {
      if (!NOT_ALLOWED.equals(e.getSQLState())) {
        throw e;
      }
      return Optional.empty();
    }
  }
}
