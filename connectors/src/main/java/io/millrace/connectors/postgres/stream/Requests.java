package io.millrace.connectors.postgres.stream;

import io.millrace.connectors.postgres.catalog.Postgres;
import java.sql.SQLException;

/** What commands ask of a running job. Each is a logical message, so it has a place in the WAL. */
public final class Requests {
  /** The name of the WAL's position in marks and in the ledger. */
  public static final String POSITION = "postgres";

  static final String WAIT = "wait";

  static final String RESYNC = "resync ";

  private Requests() {}

  /** Asks for a new load of a feed. */
  public static void askForLoad(Postgres postgres, String pipeline, String table)
      throws SQLException {
    postgres.emit(pipeline, RESYNC + table);
  }

  /** Asks for progress. All that is committed now lies before the position that is returned. */
  public static long askForProgress(Postgres postgres, String pipeline) throws SQLException {
    return postgres.emit(pipeline, WAIT);
  }
}
