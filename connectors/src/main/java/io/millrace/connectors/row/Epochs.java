package io.millrace.connectors.row;

import java.io.Serializable;

/**
 * Turns barrier numbers into epochs. Both values come from the ledger when the job is submitted.
 *
 * @param base added to a barrier's number, so that epochs rise when barrier numbers start again
 * @param committed the highest epoch in ClickHouse
 */
public record Epochs(long base, long committed) implements Serializable {
  /** The epoch that a barrier ends. */
  public long endedBy(long barrier) {
    return base + barrier;
  }

  /** The epoch of an operator whose last barrier was this one, or 0 if it has seen none. */
  public long after(long barrier) {
    return Math.max(endedBy(barrier), committed) + 1;
  }
}
