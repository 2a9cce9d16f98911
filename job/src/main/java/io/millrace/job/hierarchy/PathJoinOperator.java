package io.millrace.job.hierarchy;

import io.millrace.connectors.row.Element;
import io.millrace.connectors.row.EpochOperator;
import io.millrace.connectors.row.Epochs;
import io.millrace.connectors.row.PathColumn;
import io.millrace.connectors.row.Rows;
import io.millrace.connectors.row.Version;
import io.millrace.job.state.Addressed;
import io.millrace.job.state.KeyedStore;
import io.millrace.job.state.Pages;
import io.millrace.job.state.Subtasks;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import org.apache.flink.streaming.api.operators.TwoInputStreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;

/** Runs the path join. Rows are keyed by page of owners; the keeper's output is broadcast. */
public final class PathJoinOperator extends EpochOperator
    implements TwoInputStreamOperator<Addressed, Element, Element> {
  private static final long serialVersionUID = 1L;

  private final List<Hierarchy> hierarchies;
  private final Map<String, PathColumn> paths;
  private final Epochs epochs;
  private transient PathJoin join;
  private transient IntPredicate ownsHash;
  private transient long newestEpoch;

  /** The paths are those of every table that has one, by the table's name. */
  public PathJoinOperator(
      List<Hierarchy> hierarchies, Map<String, PathColumn> paths, Epochs epochs) {
    this.hierarchies = List.copyOf(hierarchies);
    this.paths = Map.copyOf(paths);
    this.epochs = epochs;
  }

  @Override
  public void open() throws Exception {
    Pages pages = new Pages(new KeyedStore(this, "paths"), KeyedStore.cacheSize(this, 8));
    join = new PathJoin(hierarchies, paths, pages, this::emit);
    Subtasks subtasks = Subtasks.of(this);
    int own = getRuntimeContext().getTaskInfo().getIndexOfThisSubtask();
    ownsHash = hash -> subtasks.of(hash) == own;
  }

  @Override
  public void processElement1(StreamRecord<Addressed> record) {
    join.join(noteEpoch((Rows) record.getValue().element()));
  }

  @Override
  public void processElement2(StreamRecord<Element> record) {
    join.change(noteEpoch((Rows) record.getValue()));
  }

  /** At the end of input no barrier tells the epoch, and aborted ones may have been missed. */
  private Rows noteEpoch(Rows rows) {
    for (int row = 0; row < rows.size(); row = rows.end(row)) {
      newestEpoch = Math.max(newestEpoch, Version.epoch(rows.version(row)));
    }
    return rows;
  }

  @Override
  protected void endEpoch(long barrier) {
    join.endEpoch(Math.max(epochs.endedBy(barrier), newestEpoch), ownsHash);
  }
}
