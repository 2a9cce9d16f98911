package io.millrace.connectors.postgres;

import io.millrace.connectors.postgres.load.Load;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.flink.api.connector.source.SourceEvent;

/** What the stream's reader and the enumerator tell each other about loads. */
final class LoadEvents {
  private LoadEvents() {}

  /** All loads that were under way at a checkpoint, which has completed. */
  record UnderWay(List<Load> loads) implements SourceEvent {}

  /**
   * The floors of the loads that have ended and of those that must begin again, and by floor the
   * share that has been read.
   */
  record Outcomes(Set<Long> ended, Set<Long> spoiled, Map<Long, Double> progress)
      implements SourceEvent {}
}
