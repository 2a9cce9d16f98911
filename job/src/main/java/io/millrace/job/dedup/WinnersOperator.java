package io.millrace.job.dedup;

import com.google.common.base.Stopwatch;
import io.millrace.connectors.row.Element;
import io.millrace.connectors.row.EpochOperator;
import io.millrace.connectors.row.Epochs;
import io.millrace.connectors.row.Mode;
import io.millrace.connectors.row.Rows;
import io.millrace.connectors.row.Table;
import io.millrace.job.state.Addressed;
import io.millrace.job.state.Entries;
import io.millrace.job.state.KeyedStore;
import io.millrace.job.state.Pages;
import io.millrace.job.state.Spool;
import java.io.File;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.typeutils.base.array.StringArraySerializer;
import org.apache.flink.runtime.state.KeyGroupRangeAssignment;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.streaming.runtime.tasks.ProcessingTimeService;
import org.jspecify.annotations.Nullable;

/**
 * Runs each table's rule on its rows. Keyed by row key. It is the first to see all records of a
 * Kafka key in order, so it gives them their versions, and dead letters of any source theirs.
 */
public final class WinnersOperator extends EpochOperator
    implements OneInputStreamOperator<Addressed, Element> {
  private static final long serialVersionUID = 1L;
  private static final long TIDY_EVERY_MILLIS = 1000;
  private static final long TIDY_FOR_MILLIS = 50;

  private final String pipeline;
  private final Roster roster;
  private final Epochs epochs;
  private transient List<Long> leavers;
  private transient Stamps stamps;
  private transient Rules rules;
  private transient Map<String, Expiry> expiries;
  private transient Entries entries;
  private transient @Nullable Spool spool;

  public WinnersOperator(String pipeline, Roster roster, Epochs epochs) {
    this.pipeline = pipeline;
    this.roster = roster;
    this.epochs = epochs;
  }

  /** Whether a table's rows must pass through here. */
  public static boolean takes(Table table) {
    return table.mode() != Mode.MIRROR || table.hasPlacement();
  }

  @Override
  public void initializeState(StateInitializationContext context) throws Exception {
    super.initializeState(context);
    ListState<String[]> known =
        context
            .getOperatorStateStore()
            .getUnionListState(
                new ListStateDescriptor<>("kafka-tables", StringArraySerializer.INSTANCE));
    leavers = roster.leavers(known.get());
    List<String[]> lines = roster.succeed(known.get());
    known.update(
        getRuntimeContext().getTaskInfo().getIndexOfThisSubtask() == 0 ? lines : List.of());
  }

  @Override
  public void open() throws Exception {
    var task = getRuntimeContext().getTaskInfo();
    Pages pages = new Pages(new KeyedStore(this, "winners"), KeyedStore.cacheSize(this, 8));
    spool = new Spool(localFolder(task.getIndexOfThisSubtask()));
    entries =
        new Entries(
            new KeyedStore(this, "winners-journal"),
            spool,
            KeyedStore.cacheSize(this, 8),
            KeyGroupRangeAssignment.computeKeyGroupRangeForOperatorIndex(
                task.getMaxNumberOfParallelSubtasks(),
                task.getNumberOfParallelSubtasks(),
                task.getIndexOfThisSubtask()),
            task.getMaxNumberOfParallelSubtasks());
    entries.drop(leavers);
    stamps = new Stamps(task.getIndexOfThisSubtask(), task.getNumberOfParallelSubtasks());
    rules = new Rules(pipeline, stamps, pages, entries, this::emit);
    expiries = new HashMap<>();
    tidyAfter(TIDY_EVERY_MILLIS);
  }

  /**
   * A periodic timer would not wait for a slow turn to end, and the next ones would starve rows.
   */
  private void tidyAfter(long millis) {
    ProcessingTimeService timers = getProcessingTimeService();
    var unused = timers.registerTimer(timers.getCurrentProcessingTime() + millis, now -> tidy());
  }

  /** With much to do, it takes a fifth of the time. */
  private void tidy() {
    Stopwatch taken = Stopwatch.createStarted();
    entries.tidy(() -> taken.elapsed().toMillis() < TIDY_FOR_MILLIS);
    long millis = taken.elapsed().toMillis();
    tidyAfter(millis < TIDY_FOR_MILLIS ? TIDY_EVERY_MILLIS : 4 * millis);
  }

  private Path localFolder(int subtask) {
    File[] folders = getContainingTask().getEnvironment().getIOManager().getSpillingDirectories();
    return folders[subtask % folders.length].toPath();
  }

  @Override
  public void processElement(StreamRecord<Addressed> record) {
    if (record.getValue().element() instanceof Element.Clock clock) {
      expiries
          .computeIfAbsent(clock.tableName(), unused -> new Expiry(clock.table(), entries))
          .accept(clock);
      return;
    }
    stamps.enter(epochs.after(lastBarrier()));
    rules.accept((Rows) record.getValue().element());
  }

  @Override
  protected void endEpoch(long barrier) {
    rules.flush();
  }

  @Override
  public void close() throws Exception {
    if (spool != null) {
      spool.close();
    }
    super.close();
  }
}
