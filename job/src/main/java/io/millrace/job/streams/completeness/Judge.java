package io.millrace.job.streams.completeness;

import io.millrace.connectors.clickhouse.server.ClickHouse;
import io.millrace.connectors.clickhouse.server.Ledger;
import io.millrace.connectors.clickhouse.server.LedgerRow;
import io.millrace.connectors.kafka.server.Partitions;
import io.millrace.connectors.row.DeadLetters;
import io.millrace.job.streams.catalog.Catalog;
import io.millrace.job.streams.catalog.EventStream;
import io.millrace.job.streams.catalog.StreamRow;
import io.millrace.job.streams.catalog.StreamSettings;
import io.millrace.job.streams.catalog.StreamTable;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * Keeps ClickHouse told of the streams, and of how far their canaries vouch. A canary's mark is in
 * the ledger only after the rows before it are stored, and the dead letters have such a mark of
 * their own. Rows are counted after the ledger is read and before the verdict is written, so a
 * complete period's count is never short.
 */
public final class Judge {
  private final ClickHouse clickhouse;
  private final String pipeline;
  private final long period;
  private final StreamTable table;
  private final PeriodTable periods;
  private final Map<String, StreamRow> told;

  /** For each table, its number of batches when it was last counted. */
  private final Map<String, Long> counted = new HashMap<>();

  /** Creates the tables that are missing. */
  public Judge(ClickHouse clickhouse, StreamSettings settings) throws SQLException {
    this.clickhouse = clickhouse;
    this.pipeline = settings.pipeline();
    this.period = settings.period().toSeconds();
    this.table = new StreamTable(clickhouse, pipeline);
    this.periods = new PeriodTable(clickhouse, pipeline);
    table.create();
    periods.create();
    this.told = new HashMap<>(table.read());
  }

  public Collection<StreamRow> told() {
    return List.copyOf(told.values());
  }

  /** Writes the streams whose definitions have changed. */
  public void tell(Catalog catalog) throws SQLException {
    write(
        catalog.streams().values().stream()
            .map(it ->
                told.getOrDefault(it.tableName(), new StreamRow(it, period, Map.of()))
                    .redefined(it, period))
            .toList());
  }

  private void write(List<StreamRow> rows) throws SQLException {
    List<StreamRow> changed =
        rows.stream().filter(row -> !row.equals(told.get(row.stream().tableName()))).toList();
    table.write(changed);
    changed.forEach(row -> told.put(row.stream().tableName(), row));
  }

  public void judge() throws SQLException {
    Map<String, LedgerRow> ledger = Ledger.read(clickhouse).of(pipeline);
    Map<String, Long> batches = new HashMap<>();
    List<StreamRow> toCount = new ArrayList<>();
    List<StreamRow> verdicts = new ArrayList<>();
    LedgerRow letters = ledger.get(DeadLetters.NAME);
    for (StreamRow row : told.values()) {
      String name = row.stream().tableName();
      LedgerRow committed = letters == null ? null : ledger.get(name);
      if (row.firstPeriod() > 0) {
        StreamRow verdict =
            new StreamRow(row.stream(), period, vouched(row.stream(), committed, letters));
        verdicts.add(verdict);
        if (committed != null
            && (committed.sequence() != counted.getOrDefault(name, -1L)
                || verdict.completeUntil() > row.completeUntil())) {
          batches.put(name, committed.sequence());
          toCount.add(row);
        }
      }
    }
    periods.count(toCount);
    counted.putAll(batches);
    write(verdicts);
  }

  /** For each topic, the oldest of its partitions' newest canaries. A missing topic has none. */
  private static Map<String, Long> vouched(
      EventStream stream, @Nullable LedgerRow rows, @Nullable LedgerRow letters) {
    Map<String, Long> byTopic = new TreeMap<>();
    stream.missingTopics().forEach(topic -> byTopic.put(topic, 0L));
    for (TopicPartition partition : stream.topicPartitions()) {
      String canary = Canaries.position(partition);
      long time =
          Math.min(
              reached(rows, canary),
              reached(letters, Partitions.forDeadLetters(stream.tableName(), canary)));
      byTopic.merge(partition.topic(), time, Math::min);
    }
    return byTopic;
  }

  private static long reached(@Nullable LedgerRow row, String position) {
    return row == null ? 0 : row.positions().getOrDefault(position, 0L);
  }
}
