package io.millrace.job.streams.config;

import static java.util.Objects.requireNonNull;

/**
 * A config or a schema that cannot be had or understood. The job goes on with the last good one.
 */
public class Unusable extends Exception {
  private static final long serialVersionUID = 1L;
  private static final int LONGEST = 400;

  /** The reason may quote a document, so it is made one short line. */
  public Unusable(String reason) {
    super(reason.substring(0, Math.min(LONGEST, reason.length())).replaceAll("[\\p{C}\\s]+", " "));
  }

  @Override
  public String getMessage() {
    return requireNonNull(super.getMessage());
  }
}
