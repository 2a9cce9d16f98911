package io.millrace.connectors.postgres.stream;

import io.millrace.connectors.postgres.catalog.Postgres;
import io.millrace.connectors.postgres.catalog.SourceTable;
import java.sql.SQLException;
import java.util.List;

/** What commands ask of a running job. Each is a logical message, so it has a place in the WAL. */
public final class Requests {
  /** The name of the WAL's position in marks and in the ledger. */
  public static final String POSITION = "postgres";

  static final String WAIT = "wait";

  static final String RESYNC = "resync ";

  private Requests() {}

  /** Whether a position of the ledger is in the WAL: a table's own, or that of one it follows. */
  public static boolean isPosition(String name) {
    return ("/" + name).endsWith("/" + POSITION);
  }

  /** Asks the job to read some rows again, for every table that their source feeds. */
  public static void askForRepair(
      Postgres postgres, String pipeline, SourceTable source, List<List<String>> keys)
      throws SQLException {
    Repair.ask(postgres, pipeline, source, keys);
  }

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
