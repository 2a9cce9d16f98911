package io.millrace.connectors.postgres;

import io.millrace.connectors.postgres.stream.StreamEvent;
import io.millrace.connectors.row.Rows;
import java.util.Map;
import org.apache.flink.cdc.connectors.base.source.meta.offset.Offset;
import org.apache.flink.cdc.connectors.postgres.source.offset.PostgresOffset;

/** What the reading threads hand to the task thread, for one split. */
sealed interface Fetched {
  String split();

  /** Nothing: it only ends a wait. */
  record WakeUp(String split) implements Fetched {}

  record Streamed(String split, StreamEvent event) implements Fetched {}

  record ChunkRows(String split, Rows rows) implements Fetched {}

  /** Flink CDC marks a split as finished by giving it an offset. Ours says how it ended. */
  record ChunkEnd(String split, Offset outcome) implements Fetched {
    static final Offset WHOLE = PostgresOffset.of(Map.of("lsn", "0"));
    static final Offset SPOILED = PostgresOffset.of(Map.of("lsn", "0", "spoiled", "true"));
  }
}
