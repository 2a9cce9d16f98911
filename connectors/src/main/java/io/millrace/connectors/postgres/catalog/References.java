package io.millrace.connectors.postgres.catalog;

import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/** How tables point at each other, as far as the catalog and a sample of rows tell. */
public final class References {

  private final Postgres postgres;

  /** A column that holds the primary key of a table. Tables are given by their oids. */
  public record ForeignKey(int table, String column, int target) {}

  public References(Postgres postgres) {
    this.postgres = postgres;
  }

  public List<ForeignKey> foreignKeys() throws SQLException {
    return postgres.query(
        PostgresSql.FOREIGN_KEYS,
        row -> new ForeignKey(row.getInt(1), row.getString(2), row.getInt(3)));
  }

  /** Whether an array column ends in its own row's key. Empty if no row that tells can be read. */
  public Optional<Boolean> endsInKey(SourceTable table, String column) throws SQLException {
    String query = PostgresSql.endsInKey(table, column);
    try {
      return postgres.one(query, row -> Optional.ofNullable((Boolean) row.getObject(1)));
    } catch (SQLException e) {
      if (!Postgres.NOT_ALLOWED.equals(e.getSQLState())) {
        throw e;
      }
      return Optional.empty();
    }
  }
}
