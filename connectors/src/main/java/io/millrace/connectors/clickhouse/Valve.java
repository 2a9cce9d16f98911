package io.millrace.connectors.clickhouse;

import java.io.IOException;
import java.io.Serializable;
import java.util.BitSet;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.flink.api.common.functions.AggregateFunction;
import org.apache.flink.streaming.api.operators.StreamingRuntimeContext;
import org.apache.flink.streaming.runtime.tasks.ProcessingTimeService;
import org.jspecify.annotations.Nullable;

/**
 * Pauses the sources while a committer holds too much. Back pressure cannot do that: it would also
 * hold up the barrier that lets the committer apply what it holds.
 *
 * <p>Committers report to the job manager. A source's reader cannot reach that, so the writer that
 * is chained to it asks, and leaves the answer where every reader in the same JVM finds it.
 */
final class Valve implements Serializable {
  static final long PERIOD_MILLIS = 100;

  private static final long serialVersionUID = 1L;
  private static final String AGGREGATE = "millrace-valve";

  /** An entry is a closed valve, and completes when it opens. */
  private static final Map<UUID, CompletableFuture<Void>> CLOSED = new ConcurrentHashMap<>();

  private static final Map<UUID, Long> ASKED_AT = new ConcurrentHashMap<>();

  private final UUID id = UUID.randomUUID();

  /** Gathers which committers are full. It gives whether any is. */
  private static final class AnyFull implements AggregateFunction<int[], BitSet, Boolean> {
    private static final long serialVersionUID = 1L;

    @Override
    public BitSet createAccumulator() {
      return new BitSet();
    }

    /** Takes nothing, or a subtask, the parallelism, and 1 if that subtask is full. */
    @Override
    public BitSet add(int[] report, BitSet full) {
      if (report.length == 0) {
        return full;
      }
      full.set(report[0], report[2] == 1);
      return full.get(0, report[1]);
    }

    @Override
    public Boolean getResult(BitSet full) {
      return !full.isEmpty();
    }

    @Override
    public BitSet merge(BitSet some, BitSet others) {
      some.or(others);
      return some;
    }
  }

  static void report(StreamingRuntimeContext committer, boolean full) throws IOException {
    int subtask = committer.getTaskInfo().getIndexOfThisSubtask();
    exchange(
        committer,
        new int[] {subtask, committer.getTaskInfo().getNumberOfParallelSubtasks(), full ? 1 : 0});
  }

  private static boolean exchange(StreamingRuntimeContext context, int[] report)
      throws IOException {
    return context
        .getGlobalAggregateManager()
        .updateGlobalAggregate(AGGREGATE, report, new AnyFull());
  }

  void watch(StreamingRuntimeContext context, ProcessingTimeService timers) {
    var unused =
        timers.scheduleWithFixedDelay(now -> ask(context, now), PERIOD_MILLIS, PERIOD_MILLIS);
  }

  private void ask(StreamingRuntimeContext context, long now) throws IOException {
    Long before = ASKED_AT.get(id);
    if (before != null && Math.abs(now - before) < PERIOD_MILLIS) {
      return;
    }
    ASKED_AT.put(id, now);
    if (exchange(context, new int[0])) {
      CLOSED.putIfAbsent(id, new CompletableFuture<>());
    } else {
      open();
    }
  }

  private void open() {
    CompletableFuture<Void> closed = CLOSED.remove(id);
    if (closed != null) {
      closed.complete(null);
    }
  }

  void forget() {
    ASKED_AT.remove(id);
    open();
  }

  /** Null if the valve is open, or else a future that completes when it opens. */
  @Nullable CompletableFuture<Void> closedUntil() {
    return CLOSED.isEmpty() ? null : CLOSED.get(id);
  }
}
