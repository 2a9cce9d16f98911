package io.millrace.connectors.clickhouse.server;

import com.clickhouse.client.api.ServerException;
import com.google.common.base.Throwables;
import io.millrace.connectors.row.Refusal;
import java.sql.SQLException;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Why a statement failed.
 *
 * @param code ClickHouse's error code, or 0 if it gave none, as when it could not be reached
 */
public record Failure(int code, String reason) {
  private static final int LONGEST_REASON = 400;

  /**
   * Timeouts, too many queries, the network, a query of the same id that still runs, memory, a
   * read-only replica, a full disk, too many parts, a quorum or a replica behind it, an unknown
   * outcome, a cancelled query, and Keeper.
   */
  private static final Set<Integer> PASSING =
      Set.of(0, 159, 202, 209, 210, 216, 236, 241, 242, 243, 252, 285, 286, 289, 319, 394, 999);

  private static final Set<Integer> NO_SUCH_TABLE = Set.of(60, 81);
  private static final Set<Integer> NOT_LET_IN = Set.of(192, 193, 194, 516);
  private static final int NOT_GRANTED = 497;

  public static Failure of(SQLException failure) {
    for (Throwable cause : Throwables.getCausalChain(failure)) {
      if (cause instanceof ServerException server) {
        return new Failure(server.getCode(), tidy(server.getMessage()));
      }
    }
    return new Failure(
        0, tidy(Throwables.getRootCause(failure).toString().replaceFirst("^[\\w.]+: ", "")));
  }

  private static String tidy(@Nullable String message) {
    String line =
        String.valueOf(message)
            .lines()
            .findFirst()
            .orElse("")
            .replaceFirst("^.*DB::Exception: ", "")
            .replaceFirst("\\.?( \\(version .*)?( \\(queryId.*)?$", "");
    return line.length() > LONGEST_REASON ? line.substring(0, LONGEST_REASON) + "…" : line;
  }

  /** Whether the same statement may succeed later with nothing changed. */
  public boolean isPassing() {
    return PASSING.contains(code);
  }

  public boolean isNoSuchTable() {
    return NO_SUCH_TABLE.contains(code);
  }

  public boolean isNotGranted() {
    return code == NOT_GRANTED;
  }

  public boolean isNotLetIn() {
    return NOT_LET_IN.contains(code);
  }

  public Refusal explain(ClickHouseServer server) {
    String remedy = "Mend that on the server, and try again.";
    if (code == 0 && reason.contains("certif")) {
      remedy =
          "End clickhouse.url in ?sslrootcert=FILE, with the certificate of the server's authority.";
    } else if (code == 0 && reason.contains("Read timed out")) {
      remedy = "It takes connections and does not answer. See whether it hangs or is overloaded.";
    } else if (code == 0) {
      remedy = "Start the server, or correct clickhouse.url, which names its HTTP port.";
    } else if (isNotLetIn()) {
      remedy = "Correct clickhouse.user and clickhouse.password.";
    } else if (isNotGranted()) {
      remedy = "Grant that to the user " + server.user() + ".";
    }
    return new Refusal(
        "Cannot use ClickHouse at %s: %s. %s".formatted(server.url(), reason, remedy));
  }
}
