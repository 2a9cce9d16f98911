package io.millrace.job.replay;

import static java.util.Objects.requireNonNull;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import io.millrace.connectors.clickhouse.server.ClickHouse;
import io.millrace.connectors.clickhouse.server.Failure;
import io.millrace.connectors.row.Element;
import io.millrace.job.pipeline.Pipeline;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.typeutils.base.LongSerializer;
import org.apache.flink.api.common.typeutils.base.MapSerializer;
import org.apache.flink.api.common.typeutils.base.StringSerializer;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.runtime.state.StateSnapshotContext;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Passes a stream on, and in its first subtask adds the replays that commands ask for. ClickHouse
 * is read off the task thread. A page's rows and the version that it reaches move in one call, so a
 * checkpoint has both or neither.
 */
public final class ReplayOperator extends AbstractStreamOperator<Element>
    implements OneInputStreamOperator<Element, Element> {
  private static final long serialVersionUID = 1L;
  private static final Logger LOG = LoggerFactory.getLogger(ReplayOperator.class);
  private static final Duration POLL = Duration.ofSeconds(1);
  private static final long LOOK_MILLIS = 100;

  private final Pipeline pipeline;
  private transient ListState<Map<String, Long>> state;
  private transient Map<String, Long> replayed;
  private transient Replay replay;
  private transient Future<Replay.Page> next;
  private transient @Nullable ExecutorService reader;

  public ReplayOperator(Pipeline pipeline) {
    this.pipeline = pipeline;
  }

  private boolean isFirst() {
    return getRuntimeContext().getTaskInfo().getIndexOfThisSubtask() == 0;
  }

  @Override
  public void initializeState(StateInitializationContext context) throws Exception {
    var serializer = new MapSerializer<>(StringSerializer.INSTANCE, LongSerializer.INSTANCE);
    state =
        context
            .getOperatorStateStore()
            .getUnionListState(new ListStateDescriptor<>("replayed", serializer));
    replayed = new HashMap<>();
    state.get().forEach(replayed::putAll);
  }

  @Override
  public void snapshotState(StateSnapshotContext context) throws Exception {
    state.update(isFirst() ? List.of(Map.copyOf(replayed)) : List.of());
  }

  @Override
  public void open() {
    replay = new Replay(pipeline);
    next = new CompletableFuture<>();
    if (isFirst()) {
      reader =
          Executors.newSingleThreadExecutor(
              new ThreadFactoryBuilder().setDaemon(true).setNameFormat("millrace-replay").build());
      askForPage();
      var unused =
          getProcessingTimeService()
              .scheduleWithFixedDelay(now -> lookIn(), LOOK_MILLIS, LOOK_MILLIS);
    }
  }

  private void askForPage() {
    Map<String, Long> reached = Map.copyOf(replayed);
    next = requireNonNull(reader).submit(() -> awaitPage(reached));
  }

  /** An outage only delays a replay. It is for the committer to fail the job. */
  private Replay.Page awaitPage(Map<String, Long> reached)
      throws SQLException, InterruptedException {
    try (ClickHouse clickhouse = pipeline.clickhouse().connect()) {
      boolean failing = false;
      while (true) {
        try {
          Optional<Replay.Page> page = replay.next(clickhouse, reached);
          if (page.isPresent()) {
            return page.get();
          }
          failing = false;
        } catch (SQLException e) {
          if (!failing) {
            LOG.warn(
                "Cannot look for dead letters to replay, and will try again: {}",
                Failure.of(e).reason());
          }
          failing = true;
        }
        Thread.sleep(POLL.toMillis());
      }
    }
  }

  private void lookIn() throws ExecutionException, InterruptedException {
    if (next.isDone()) {
      Replay.Page page = next.get();
      replay.decode(page, element -> output.collect(new StreamRecord<>(element)));
      replayed.put(page.decoder().table().name(), page.last());
      askForPage();
    }
  }

  @Override
  public void processElement(StreamRecord<Element> record) {
    output.collect(record);
  }

  @Override
  public void close() throws Exception {
    if (reader != null) {
      reader.shutdownNow();
    }
    super.close();
  }
}
