package io.millrace.connectors.postgres.wire;

import java.time.Instant;

/** PostgreSQL counts time from the year 2000. */
public final class Epoch {
  public static final Instant START = Instant.parse("2000-01-01T00:00:00Z");
  public static final long START_SECOND = START.getEpochSecond();

  private Epoch() {}
}
