package io.millrace.connectors.clickhouse;

import io.millrace.connectors.clickhouse.compact.Schedule;
import io.millrace.connectors.clickhouse.server.ClickHouseServer;
import io.millrace.connectors.row.Chained;
import io.millrace.connectors.row.Element;
import io.millrace.connectors.row.Epochs;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SourceSplit;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.jspecify.annotations.Nullable;

/**
 * Stores elements in ClickHouse exactly once. Pass each source through {@link #pausable}, each
 * stream of versioned rows through {@link #write}, and the union of those to {@link #commit}.
 */
public final class ClickHouseSink {
  /** The operator id under which a savepoint holds the batches. */
  public static final String COMMITTER = "committer";

  private final ClickHouseServer server;
  private final String pipeline;
  private final Epochs epochs;
  private final Valve valve = new Valve();

  public ClickHouseSink(ClickHouseServer server, String pipeline, Epochs epochs) {
    this.server = server;
    this.pipeline = pipeline;
    this.epochs = epochs;
  }

  /** The source pauses while ClickHouse is behind, if a writer runs in its task manager. */
  public <T, S extends SourceSplit, C> Source<T, S, C> pausable(Source<T, S, C> source) {
    return new PausableSource<>(source, valve);
  }

  public DataStream<Element> write(DataStream<Element> elements, String uid) {
    return Chained.after(elements, "Writer", Element.TYPE, new Writer(valve)).uid(uid);
  }

  /** With a schedule, the committer also compacts the tables. */
  public void commit(DataStream<Element> written, @Nullable Schedule compaction) {
    written
        .keyBy(Element::tableName, Types.STRING)
        .transform("Committer", Element.TYPE, new Committer(server, pipeline, epochs, compaction))
        .uid(COMMITTER);
  }
}
