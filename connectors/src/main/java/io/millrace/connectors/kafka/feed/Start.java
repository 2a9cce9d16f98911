package io.millrace.connectors.kafka.feed;

import java.io.Serializable;
import java.time.Instant;

/** Where a new table begins to read the partitions that exist. Later ones are read whole. */
public sealed interface Start extends Serializable {
  Start EARLIEST = new Earliest();
  Start LATEST = new Latest();

  /** At the oldest record. */
  record Earliest() implements Start {}

  /** After the newest record. */
  record Latest() implements Start {}

  /** At the first record whose timestamp is not before this time. */
  record At(Instant time) implements Start {}
}
