package io.millrace.connectors.row;

import java.io.IOException;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;

/**
 * An operator that holds things back within an epoch. All of it must leave before the barrier, and
 * also at the end of input, after which Flink drops whatever is emitted.
 */
public abstract class EpochOperator extends AbstractStreamOperator<Element> {
  private static final long serialVersionUID = 1L;

  private long lastBarrier;

  /**
   * Emits all that is held. The barrier is the one that follows, or at the end the earliest that
   * can.
   */
  protected abstract void endEpoch(long barrier) throws IOException;

  @Override
  public void initializeState(StateInitializationContext context) throws Exception {
    lastBarrier = context.getRestoredCheckpointId().orElse(0);
  }

  /** The number of the last barrier that passed, or of the restored checkpoint. */
  protected final long lastBarrier() {
    return lastBarrier;
  }

  @Override
  public final void prepareSnapshotPreBarrier(long barrier) throws IOException {
    endEpoch(barrier);
    lastBarrier = barrier;
  }

  @Override
  public final void finish() throws IOException {
    endEpoch(lastBarrier + 1);
  }

  protected final void emit(Element element) {
    output.collect(new StreamRecord<>(element));
  }
}
