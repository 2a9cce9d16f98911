package io.millrace.connectors.postgres.catalog;

import io.millrace.connectors.row.Refusal;
import java.sql.SQLException;

/** Takes out of PostgreSQL what a pipeline put there. */
public final class Retirement {

  private final Postgres postgres;
  private final String name;

  public Retirement(Postgres postgres, String pipeline) {
    this.postgres = postgres;
    this.name = Slot.nameFor(pipeline);
  }

  public boolean hasPublication() throws SQLException {
    return !postgres.query(PostgresSql.PUBLICATION, row -> true, name).isEmpty();
  }

  /** The slot goes first: it is what fills the disk, and only it tells that a job still runs. */
  public void carryOut() throws SQLException {
    postgres.dropSlot(name);
    String statement = PostgresSql.dropPublication(name);
    try {
      postgres.execute(statement);
    } catch (SQLException e) {
      if (!Postgres.NOT_ALLOWED.equals(e.getSQLState())) {
        throw e;
      }
      throw new Refusal(
          "The slot is gone, but the publication %s is another user's. Have its owner run: %s;"
              .formatted(name, statement));
    }
  }
}
