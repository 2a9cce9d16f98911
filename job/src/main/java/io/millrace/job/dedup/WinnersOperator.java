package io.millrace.job.dedup;

import static java.util.Objects.requireNonNull;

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
import io.millrace.job.state.Patrol;
import io.millrace.job.state.Store;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.typeutils.base.array.StringArraySerializer;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.jspecify.annotations.Nullable;

/**
 * Runs each table's rule on its rows. Keyed by row key. It is the first to see all records of a
 * Kafka key in order, so it gives them their versions, and dead letters of any source theirs.
 */
public final class WinnersOperator extends EpochOperator
    implements OneInputStreamOperator<Addressed, Element> {
  private static final long serialVersionUID = 1L;
  private static final String ENTRIES = "winners-entries";
  private static final long PATROL_MILLIS = 100;
  private static final int PATROL_KEYS = 2000;

  private final String pipeline;
  private final Roster roster;
  private final Epochs epochs;
  private transient Stamps stamps;
  private transient Rules rules;
  private transient Map<String, Expiry> expiries;
  private transient @Nullable Patrol patrol;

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
    List<String[]> lines = roster.succeed(known.get());
    known.update(
        getRuntimeContext().getTaskInfo().getIndexOfThisSubtask() == 0 ? lines : List.of());
  }

  @Override
  public void open() throws Exception {
    var task = getRuntimeContext().getTaskInfo();
    Pages pages = new Pages(new KeyedStore(this, "winners"), KeyedStore.cacheSize(this, 8));
    Store store = new KeyedStore(this, ENTRIES);
    long budget = roster.isEmpty() ? 0 : KeyedStore.cacheSize(this, 4);
    Entries entries =
        new Entries(
            store,
            new KeyedStore(this, "winners-journal"),
            budget,
            task.getMaxNumberOfParallelSubtasks());
    stamps = new Stamps(task.getIndexOfThisSubtask(), task.getNumberOfParallelSubtasks());
    rules = new Rules(pipeline, stamps, pages, entries, this::emit);
    expiries = new HashMap<>();
    patrol = new Patrol(entries, store, Patrol.keysOf(this, ENTRIES));
    if (!roster.isEmpty()) {
      var unused =
          getProcessingTimeService()
              .scheduleWithFixedDelay(
                  now -> requireNonNull(patrol).walk(PATROL_KEYS), PATROL_MILLIS, PATROL_MILLIS);
    }
  }

  @Override
  public void processElement(StreamRecord<Addressed> record) {
    if (record.getValue().element() instanceof Element.Clock clock) {
      expiries
          .computeIfAbsent(
              clock.tableName(), unused -> new Expiry(clock.table(), requireNonNull(patrol)))
          .accept(clock);
      return;
    }
    Rows rows = (Rows) record.getValue().element();
    if (rows.table().mode() == Mode.DEDUP) {
      // A round must outrun the keys that come while it lasts.
      requireNonNull(patrol).walk(2 * rows.count());
    }
    stamps.enter(epochs.after(lastBarrier()));
    rules.accept(rows);
  }

  @Override
  protected void endEpoch(long barrier) {
    rules.flush();
  }

  @Override
  public void close() throws Exception {
    if (patrol != null) {
      patrol.close();
    }
    super.close();
  }
}
