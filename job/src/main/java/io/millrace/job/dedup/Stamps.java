package io.millrace.job.dedup;

import io.millrace.connectors.row.Rows;
import io.millrace.connectors.row.Version;

/**
 * Gives Kafka rows their versions. Subtasks take turns at the positions, so that none is shared.
 */
final class Stamps {
  private final long first;
  private final long stride;
  private long epoch;
  private long position;

  Stamps(int subtask, int parallelism) {
    first = Version.STEP * (subtask + 1L);
    stride = (long) Version.STEP * parallelism;
    position = first;
  }

  void enter(long newEpoch) {
    if (newEpoch > epoch) {
      epoch = newEpoch;
      position = first;
    }
  }

  void stamp(Rows rows) {
    for (int row = 0; row < rows.size(); row = rows.end(row)) {
      rows.stamp(row, Version.of(epoch, position));
      position += stride;
    }
  }
}
