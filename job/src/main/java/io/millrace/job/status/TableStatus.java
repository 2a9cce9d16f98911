package io.millrace.job.status;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * How a table stands. What is not known, or does not apply, is null.
 *
 * @param lagSeconds how long the last {@code wait} took for it, or if it is behind, at most how far
 * @param loaded the share of its load that has been read
 * @param rows how many rows and tombstones it has ever been sent
 * @param moves how many owners' rows have been moved
 * @param parts the most that any partition has
 */
public record TableStatus(
    String name,
    State state,
    @Nullable Double lagSeconds,
    @Nullable Double rowsPerSecond,
    @Nullable Double loaded,
    @Nullable Long secondsLeft,
    long rows,
    long moves,
    long deadLetters,
    long parts) {

  /** What the job is doing with a table. */
  public enum State {
    STOPPED,
    /** Nothing of it has been committed yet. */
    STARTING,
    /** Its load cannot begin until older transactions have ended. */
    WAITING,
    LOADING,
    STREAMING,
    BEHIND;

    @JsonValue
    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }
}
