package io.millrace.connectors.row;

import static java.util.Objects.requireNonNull;

import org.apache.flink.runtime.throwable.ThrowableAnnotation;
import org.apache.flink.runtime.throwable.ThrowableType;

/**
 * Something that only the user can mend. The message names the cause and the remedy, and is shown
 * without a stack trace. Flink does not restart a job that fails with it.
 */
@ThrowableAnnotation(ThrowableType.NonRecoverableError)
public class Refusal extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public Refusal(String message) {
    super(message);
  }

  /** For state in a format that this release does not know. */
  public static Refusal newerState(String what, int format) {
    return new Refusal(
        "The savepoint was written by a newer Millrace (%s format %d). Run that release or a later one."
            .formatted(what, format));
  }

  @Override
  public String getMessage() {
    return requireNonNull(super.getMessage());
  }
}
