package io.millrace.connectors.clickhouse.server;

import com.fasterxml.jackson.annotation.JsonValue;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Locale;

/**
 * An alter, as the history has it. Nothing in it is a value of the table.
 *
 * @param statement with each literal replaced by a question mark
 * @param submitted who submitted it
 * @param changed who brought it to its state
 */
public record AlterRow(
    String id,
    String table,
    String statement,
    State state,
    Progress progress,
    Signature submitted,
    Signature changed) {

  /** Where an alter stands. */
  public enum State {
    STAGING,
    STAGED,
    /** Its copy went with another alter's commit. It is staged again when it is next needed. */
    STALE,
    FAILED,
    COMMITTING,
    COMMITTED,
    CANCELLED;

    public boolean isFinal() {
      return this == COMMITTED || this == CANCELLED;
    }

    @JsonValue
    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /**
   * How far staging has got.
   *
   * @param rows the stored rows that matched, old versions among them
   * @param bytes the size of the partitions that hold them
   */
  public record Progress(int tasks, int tasksDone, long rows, long bytes) {
    public static final Progress NONE = new Progress(0, 0, 0, 0);
  }

  /** A person, and a time in ISO-8601. */
  public record Signature(String by, String at) {
    public static Signature now(String by) {
      return new Signature(by, Instant.now().truncatedTo(ChronoUnit.SECONDS).toString());
    }
  }

  public AlterRow with(State newState, String by) {
    return new AlterRow(id, table, statement, newState, progress, submitted, Signature.now(by));
  }

  public AlterRow with(Progress newProgress) {
    return new AlterRow(id, table, statement, state, newProgress, submitted, changed);
  }
}
