package io.millrace.connectors.clickhouse;

import static java.util.Objects.requireNonNull;

import io.millrace.connectors.clickhouse.commit.Applier;
import io.millrace.connectors.clickhouse.commit.Batches;
import io.millrace.connectors.clickhouse.commit.TableLog;
import io.millrace.connectors.clickhouse.commit.TableLogSerializer;
import io.millrace.connectors.clickhouse.server.ClickHouseServer;
import io.millrace.connectors.row.Element;
import io.millrace.connectors.row.Epochs;
import io.millrace.connectors.row.Table;
import java.io.IOException;
import java.sql.SQLException;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.runtime.checkpoint.CheckpointOptions;
import org.apache.flink.runtime.checkpoint.SavepointType;
import org.apache.flink.runtime.state.CheckpointStreamFactory;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.runtime.state.StateSnapshotContext;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.api.operators.OperatorSnapshotFutures;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.jspecify.annotations.Nullable;

/**
 * Seals what arrives into a batch for each table at each barrier, and has it applied once a
 * checkpoint holds it. This is right only if:
 *
 * <ul>
 *   <li>checkpoints are aligned, so that a batch holds whole epochs;
 *   <li>all elements of a table come to one subtask;
 *   <li>nothing else writes to the tables, or to the pipeline's rows of the ledger.
 * </ul>
 */
final class Committer extends AbstractStreamOperator<Element>
    implements OneInputStreamOperator<Element, Element> {
  private static final long serialVersionUID = 1L;
  private static final long MOST_HELD = 256L << 20;

  private final ClickHouseServer server;
  private final String pipeline;
  private final Epochs epochs;
  private transient ListState<TableLog.Snapshot> state;
  private transient Batches batches;
  private transient @Nullable Applier applier;
  private transient long lastBeforeStop;
  private transient boolean finished;
  private transient boolean full;

  Committer(ClickHouseServer server, String pipeline, Epochs epochs) {
    this.server = server;
    this.pipeline = pipeline;
    this.epochs = epochs;
  }

  static int subtaskOf(String table, int parallelism) {
    return Math.floorMod(Table.idOf(table), parallelism);
  }

  private boolean owns(String table) {
    var task = getRuntimeContext().getTaskInfo();
    return subtaskOf(table, task.getNumberOfParallelSubtasks()) == task.getIndexOfThisSubtask();
  }

  /** Each subtask gets all logs and keeps its own, which suits any new parallelism. */
  @Override
  public void initializeState(StateInitializationContext context) throws Exception {
    state =
        context
            .getOperatorStateStore()
            .getUnionListState(new ListStateDescriptor<>("tables", new TableLogSerializer()));
    batches = new Batches(pipeline);
    for (TableLog.Snapshot log : state.get()) {
      if (owns(log.name())) {
        batches.restore(log);
      }
    }
    state.clear();
  }

  /** No checkpoint completes, and so no slot advances, before the ledger has been compared. */
  @Override
  public void open() throws SQLException, IOException {
    applier = new Applier(server, pipeline, epochs.base(), batches);
    applier.start(this::owns);
    Valve.report(getRuntimeContext(), false);
    var unused =
        getProcessingTimeService()
            .scheduleWithFixedDelay(now -> lookIn(), Valve.PERIOD_MILLIS, Valve.PERIOD_MILLIS);
  }

  private void lookIn() throws IOException {
    requireNonNull(applier).rethrow();
    boolean nowFull =
        batches.heldBytes() > Math.min(MOST_HELD, Runtime.getRuntime().maxMemory() / 8);
    if (nowFull != full) {
      full = nowFull;
      Valve.report(getRuntimeContext(), full);
    }
  }

  @Override
  public void processElement(StreamRecord<Element> record) {
    batches.add(record.getValue());
  }

  @Override
  public OperatorSnapshotFutures snapshotState(
      long barrier, long time, CheckpointOptions options, CheckpointStreamFactory streams)
      throws Exception {
    if (finished
        || (options.getCheckpointType() instanceof SavepointType type && type.isSynchronous())) {
      lastBeforeStop = barrier;
    }
    return super.snapshotState(barrier, time, options, streams);
  }

  @Override
  public void snapshotState(StateSnapshotContext context) throws Exception {
    state.update(batches.seal(epochs.endedBy(context.getCheckpointId())));
  }

  @Override
  public void notifyCheckpointComplete(long checkpoint) throws Exception {
    super.notifyCheckpointComplete(checkpoint);
    // The snapshot has been written, so the state need not keep applied blocks alive.
    state.clear();
    batches.release(epochs.endedBy(checkpoint));
    requireNonNull(applier).wake();
    if (checkpoint == lastBeforeStop) {
      applier.drain();
    }
  }

  @Override
  public void finish() {
    finished = true;
  }

  @Override
  public void close() throws Exception {
    if (applier != null) {
      applier.close();
    }
    super.close();
  }
}
