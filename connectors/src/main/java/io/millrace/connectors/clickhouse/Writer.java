package io.millrace.connectors.clickhouse;

import io.millrace.connectors.clickhouse.writer.BlockBuilder;
import io.millrace.connectors.clickhouse.writer.Compressor;
import io.millrace.connectors.row.Element;
import io.millrace.connectors.row.EpochOperator;
import io.millrace.connectors.row.Rows;
import io.millrace.connectors.row.Table;
import java.util.HashMap;
import java.util.Map;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.jspecify.annotations.Nullable;

/** Turns rows into blocks, and passes on everything else. It has no state. */
final class Writer extends EpochOperator implements OneInputStreamOperator<Element, Element> {
  private static final long serialVersionUID = 1L;

  private static final int MOST_HELD = 16 << 20;

  private final Valve valve;
  private transient Map<Table, BlockBuilder> builders;
  private transient Compressor compressor;
  private transient long held;

  /** The table whose block was the last to fill, if one has since the builders were dropped. */
  private transient @Nullable Table busiest;

  Writer(Valve valve) {
    this.valve = valve;
  }

  @Override
  public void open() {
    builders = new HashMap<>();
    compressor = new Compressor();
    valve.watch(getRuntimeContext(), getProcessingTimeService());
  }

  @Override
  public void processElement(StreamRecord<Element> record) {
    if (!(record.getValue() instanceof Rows rows)) {
      output.collect(record);
      return;
    }
    BlockBuilder builder = builders.computeIfAbsent(rows.table(), BlockBuilder::new);
    builder.add(rows);
    held += rows.size();
    if (builder.isFull()) {
      busiest = rows.table();
      flush(builder);
    } else if (held > MOST_HELD) {
      flushAll();
    }
  }

  private void flush(BlockBuilder builder) {
    held -= builder.size();
    emit(builder.build(compressor));
  }

  /**
   * The builders go too, so that memory follows the tables that are busy. One need not grow again.
   */
  private void flushAll() {
    builders.values().stream().filter(builder -> builder.size() > 0).forEach(this::flush);
    builders.keySet().removeIf(table -> !table.equals(busiest));
    busiest = null;
  }

  @Override
  protected void endEpoch(long barrier) {
    flushAll();
  }

  @Override
  public void close() throws Exception {
    valve.forget();
    super.close();
  }
}
