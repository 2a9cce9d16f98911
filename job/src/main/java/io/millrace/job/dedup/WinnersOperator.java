package io.millrace.job.dedup;

import io.millrace.connectors.row.Element;
import io.millrace.connectors.row.EpochOperator;
import io.millrace.connectors.row.Rows;
import io.millrace.connectors.row.RowsBuilder;
import io.millrace.connectors.row.Table;
import io.millrace.job.state.Addressed;
import io.millrace.job.state.KeyedStore;
import io.millrace.job.state.Pages;
import java.util.HashMap;
import java.util.Map;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;

/** Runs each table's rule on its rows. Keyed by row key. */
public final class WinnersOperator extends EpochOperator
    implements OneInputStreamOperator<Addressed, Element> {
  private static final long serialVersionUID = 1L;

  private transient Pages pages;
  private transient Map<Table, Winners> rules;
  private transient Map<Table, RowsBuilder> outputs;

  /** Whether a table's rows must pass through here. */
  public static boolean takes(Table table) {
    return table.hasPlacement();
  }

  @Override
  public void open() throws Exception {
    pages = new Pages(new KeyedStore(this, "winners"), KeyedStore.cacheSize(this, 8));
    rules = new HashMap<>();
    outputs = new HashMap<>();
  }

  @Override
  public void processElement(StreamRecord<Addressed> record) {
    Rows rows = (Rows) record.getValue().element();
    RowsBuilder out = outputs.computeIfAbsent(rows.table(), RowsBuilder::new);
    rules
        .computeIfAbsent(rows.table(), table -> new LastVersionWins(table, pages))
        .accept(rows, out);
    pages.trim();
    if (!out.isEmpty()) {
      emit(out.build(0));
    }
  }

  @Override
  protected void endEpoch(long barrier) {
    pages.flush();
    outputs.clear();
  }
}
