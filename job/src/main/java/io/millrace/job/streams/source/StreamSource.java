package io.millrace.job.streams.source;

import io.millrace.connectors.row.Element;
import io.millrace.job.streams.catalog.Catalog;
import io.millrace.job.streams.catalog.StreamSettings;
import java.util.Map;
import java.util.Set;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.core.io.SimpleVersionedSerializer;

/**
 * Reads all streams, so that the job's graph does not depend on which there are. Its elements are
 * those of a Kafka table's source, for any number of tables.
 */
public final class StreamSource implements Source<Element, StreamSplit, StreamEnumerator.State> {
  /** What stands for a table in the names of the two consumer groups. */
  public static final String COMMON_GROUP = "_millrace_streams";

  public static final String HIGH_VOLUME_GROUP = "_millrace_high_volume";

  private static final long serialVersionUID = 1L;

  private final StreamSettings settings;
  private final Map<String, Map<String, Long>> acceptedGaps;

  /** The gaps are, for each table, the offsets before which a loss was accepted. */
  public StreamSource(StreamSettings settings, Map<String, Map<String, Long>> acceptedGaps) {
    this.settings = settings;
    this.acceptedGaps = Map.copyOf(acceptedGaps);
  }

  @Override
  public Boundedness getBoundedness() {
    return Boundedness.CONTINUOUS_UNBOUNDED;
  }

  @Override
  public SourceReader<Element, StreamSplit> createReader(SourceReaderContext context) {
    return new StreamReader(settings, acceptedGaps, context);
  }

  @Override
  public SplitEnumerator<StreamSplit, StreamEnumerator.State> createEnumerator(
      SplitEnumeratorContext<StreamSplit> context) {
    return restoreEnumerator(context, new StreamEnumerator.State(Catalog.EMPTY, Set.of()));
  }

  @Override
  public SplitEnumerator<StreamSplit, StreamEnumerator.State> restoreEnumerator(
      SplitEnumeratorContext<StreamSplit> context, StreamEnumerator.State state) {
    return new StreamEnumerator(settings, context, state);
  }

  @Override
  public SimpleVersionedSerializer<StreamSplit> getSplitSerializer() {
    return new JsonState<>(StreamSplit.class);
  }

  @Override
  public SimpleVersionedSerializer<StreamEnumerator.State> getEnumeratorCheckpointSerializer() {
    return new JsonState<>(StreamEnumerator.State.class);
  }
}
