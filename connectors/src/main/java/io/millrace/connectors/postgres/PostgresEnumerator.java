package io.millrace.connectors.postgres;

import com.google.common.collect.Maps;
import io.millrace.connectors.postgres.catalog.PostgresServer;
import io.millrace.connectors.postgres.load.Chunk;
import io.millrace.connectors.postgres.load.Load;
import io.millrace.connectors.postgres.load.LoadBook;
import io.millrace.connectors.postgres.load.Surveyor;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.flink.api.connector.source.SourceEvent;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.cdc.connectors.base.source.assigner.state.PendingSplitsState;
import org.apache.flink.cdc.connectors.base.source.meta.events.FinishedSnapshotSplitsAckEvent;
import org.apache.flink.cdc.connectors.base.source.meta.events.FinishedSnapshotSplitsReportEvent;
import org.apache.flink.cdc.connectors.base.source.meta.split.SourceSplitBase;
import org.apache.flink.util.FlinkRuntimeException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Gives the stream to one reader, and chunks to any that asks. */
final class PostgresEnumerator implements SplitEnumerator<SourceSplitBase, PendingSplitsState> {
  private static final Logger LOG = LoggerFactory.getLogger(PostgresEnumerator.class);
  private static final Duration PROGRESS_EVERY = Duration.ofSeconds(10);

  private final SplitEnumeratorContext<SourceSplitBase> context;
  private final PostgresServer server;
  private final LoadBook book;
  private final Deque<SourceSplitBase> unassigned;
  private final Set<Integer> asking = new LinkedHashSet<>();
  private int streamReader = -1;
  private boolean measuring;
  private Map<Load, Integer> progressShown = Map.of();
  private long progressShownAt = System.nanoTime();

  PostgresEnumerator(
      SplitEnumeratorContext<SourceSplitBase> context,
      PostgresServer server,
      EnumeratorState state) {
    this.context = context;
    this.server = server;
    this.book = state.book;
    this.unassigned = new ArrayDeque<>(state.unassigned);
  }

  @Override
  public void start() {}

  @Override
  public void addReader(int subtask) {
    handleSplitRequest(subtask, null);
  }

  @Override
  public void handleSplitRequest(int subtask, @Nullable String host) {
    asking.add(subtask);
    assign();
  }

  @Override
  public void addSplitsBack(List<SourceSplitBase> splits, int subtask) {
    unassigned.addAll(splits);
    asking.remove(subtask);
  }

  @Override
  public void handleSourceEvent(int subtask, SourceEvent event) {
    if (event instanceof LoadEvents.UnderWay underWay) {
      streamReader = subtask;
      book.replaceLoads(underWay.loads());
      measure();
    } else if (event instanceof FinishedSnapshotSplitsReportEvent report) {
      report
          .getFinishedOffsets()
          .forEach((chunk, outcome) -> {
            if (outcome.equals(Fetched.ChunkEnd.SPOILED)) {
              book.spoiled(chunk);
            } else {
              book.finished(chunk);
            }
          });
      tell(
          subtask,
          new FinishedSnapshotSplitsAckEvent(List.copyOf(report.getFinishedOffsets().keySet())));
    }
    Map<Long, Double> progress = new HashMap<>();
    book.progress().forEach((load, share) -> progress.put(load.floor(), share));
    LoadEvents.Outcomes outcomes =
        new LoadEvents.Outcomes(book.endedFloors(), book.spoiledFloors(), progress);
    if (!outcomes.ended().isEmpty() || !outcomes.spoiled().isEmpty() || !progress.isEmpty()) {
      tell(streamReader, outcomes);
    }
    assign();
  }

  /** A reader that is not there repeats its own message when it is back. */
  private void tell(int subtask, SourceEvent event) {
    if (context.registeredReaders().containsKey(subtask)) {
      context.sendEventToSourceReader(subtask, event);
    }
  }

  private void measure() {
    List<Load> loads = book.unmeasured();
    if (measuring || loads.isEmpty()) {
      return;
    }
    measuring = true;
    context.callAsync(
        () -> Surveyor.measure(server, loads),
        (sizes, failure) -> {
          if (failure != null) {
            throw new FlinkRuntimeException("Cannot measure the tables to load", failure);
          }
          measuring = false;
          sizes.forEach(book::measured);
          measure();
          assign();
        });
  }

  private void assign() {
    for (Iterator<Integer> readers = asking.iterator(); readers.hasNext(); ) {
      int reader = readers.next();
      if (context.registeredReaders().containsKey(reader)) {
        SourceSplitBase split =
            unassigned.isEmpty() ? book.cut().map(Chunk::toSplit).orElse(null) : unassigned.poll();
        if (split == null) {
          return;
        }
        context.assignSplit(split, reader);
        readers.remove();
      }
    }
  }

  @Override
  public PendingSplitsState snapshotState(long checkpointId) {
    return new EnumeratorState(book, List.copyOf(unassigned));
  }

  @Override
  public void notifyCheckpointComplete(long checkpointId) {
    if (System.nanoTime() - progressShownAt > PROGRESS_EVERY.toNanos() * 9 / 10) {
      progressShownAt = System.nanoTime();
      Map<Load, Integer> percents =
          Maps.transformValues(book.progress(), share -> (int) (100 * share));
      percents.forEach((load, percent) -> {
        if (percent > progressShown.getOrDefault(load, 0) && percent < 100) {
          LOG.info("Loading {}: {}%", load.source(), percent);
        }
      });
      progressShown = percents;
    }
  }

  @Override
  public void close() {}
}
