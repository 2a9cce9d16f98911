package io.millrace.connectors.postgres;

import java.io.IOException;
import org.apache.flink.cdc.connectors.base.config.JdbcSourceConfig;
import org.apache.flink.cdc.connectors.base.dialect.DataSourceDialect;
import org.apache.flink.cdc.connectors.base.source.meta.split.SourceRecords;
import org.apache.flink.cdc.connectors.base.source.meta.split.SourceSplitBase;
import org.apache.flink.cdc.connectors.base.source.reader.IncrementalSourceReaderContext;
import org.apache.flink.cdc.connectors.base.source.reader.IncrementalSourceSplitReader;
import org.apache.flink.cdc.connectors.base.source.utils.hooks.SnapshotPhaseHooks;
import org.apache.flink.connector.base.source.reader.RecordsBySplits;
import org.apache.flink.connector.base.source.reader.RecordsWithSplitIds;
import org.apache.flink.connector.base.source.reader.splitreader.SplitsChange;
import org.apache.kafka.connect.source.SourceRecord;

/** Shows our reading threads to Flink CDC's reader. Each of its records is a whole batch. */
final class PostgresSplitReader extends IncrementalSourceSplitReader<JdbcSourceConfig> {
  private final Fetchers fetchers;

  PostgresSplitReader(
      Fetchers fetchers,
      DataSourceDialect<JdbcSourceConfig> dialect,
      JdbcSourceConfig config,
      IncrementalSourceReaderContext context) {
    super(
        context.getSourceReaderContext().getIndexOfSubtask(),
        dialect,
        config,
        context,
        SnapshotPhaseHooks.empty());
    this.fetchers = fetchers;
  }

  static Fetched unwrap(SourceRecords records) {
    return (Fetched) records.getSourceRecordList().get(0).value();
  }

  @Override
  public RecordsWithSplitIds<SourceRecords> fetch() throws IOException {
    RecordsBySplits.Builder<SourceRecords> records = new RecordsBySplits.Builder<>();
    Fetched fetched = fetchers.poll();
    if (fetched != null) {
      records.add(
          fetched.split(),
          SourceRecords.fromSingleRecord(new SourceRecord(null, null, null, null, fetched)));
      if (fetched instanceof Fetched.ChunkEnd) {
        records.addFinishedSplit(fetched.split());
      }
    }
    return records.build();
  }

  @Override
  public void handleSplitsChanges(SplitsChange<SourceSplitBase> change) {
    change.splits().forEach(fetchers::add);
  }

  @Override
  public void wakeUp() {
    fetchers.wakeUp();
  }

  @Override
  public void close() {}
}
