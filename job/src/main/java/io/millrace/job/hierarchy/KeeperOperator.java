package io.millrace.job.hierarchy;

import io.millrace.connectors.row.Element;
import io.millrace.connectors.row.EpochOperator;
import io.millrace.connectors.row.Rows;
import io.millrace.job.state.Addressed;
import io.millrace.job.state.KeyedStore;
import io.millrace.job.state.Pages;
import java.util.List;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;

/** Runs the keeper. Keyed by page of ids. */
public final class KeeperOperator extends EpochOperator
    implements OneInputStreamOperator<Addressed, Element> {
  private static final long serialVersionUID = 1L;

  private final List<Hierarchy> hierarchies;
  private transient Pages pages;
  private transient Keeper keeper;

  public KeeperOperator(List<Hierarchy> hierarchies) {
    this.hierarchies = List.copyOf(hierarchies);
  }

  /** The replay leaves before any barrier does, so the join has all of it by its first. */
  @Override
  public void open() throws Exception {
    pages = new Pages(new KeyedStore(this, "hierarchy"), KeyedStore.cacheSize(this, 32));
    keeper = new Keeper(hierarchies, pages, this::emit);
    keeper.replay();
  }

  @Override
  public void processElement(StreamRecord<Addressed> record) {
    Element element = record.getValue().element();
    if (element instanceof Rows rows) {
      keeper.accept(rows);
    } else {
      keeper.sweep((Element.Sweep) element);
    }
  }

  @Override
  protected void endEpoch(long barrier) {
    pages.flush();
  }
}
