package io.millrace.connectors.postgres;

import static java.util.Objects.requireNonNull;

import io.millrace.connectors.row.Element;
import org.apache.flink.api.connector.source.SourceOutput;
import org.apache.flink.cdc.connectors.base.source.meta.split.SourceRecords;
import org.apache.flink.cdc.connectors.base.source.meta.split.SourceSplitState;
import org.apache.flink.connector.base.source.reader.RecordEmitter;
import org.jspecify.annotations.Nullable;

/** Emits what was fetched. On the subtask that holds the stream, it holds the stamper. */
final class PostgresEmitter implements RecordEmitter<SourceRecords, Element, SourceSplitState> {
  @Nullable Stamper stamper;

  @Override
  public void emitRecord(SourceRecords records, SourceOutput<Element> out, SourceSplitState state) {
    Fetched fetched = PostgresSplitReader.unwrap(records);
    if (fetched instanceof Fetched.Streamed streamed) {
      requireNonNull(stamper).accept(streamed.event(), out::collect);
    } else if (fetched instanceof Fetched.ChunkRows chunk) {
      out.collect(chunk.rows());
    } else if (fetched instanceof Fetched.ChunkEnd end) {
      state.asSnapshotSplitState().setHighWatermark(end.outcome());
    }
  }
}
