package io.millrace.connectors.clickhouse.compact;

import java.io.Serializable;
import java.time.Duration;

/**
 * When the job compacts its tables by itself.
 *
 * @param coldAfter how long a partition must have gone without a write
 */
public record Schedule(Duration every, Duration coldAfter) implements Serializable {
  public static final Duration DEFAULT_COLD_AFTER = Duration.ofMinutes(10);
}
