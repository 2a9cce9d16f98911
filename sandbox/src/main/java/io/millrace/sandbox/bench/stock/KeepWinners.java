package io.millrace.sandbox.bench.stock;

import static java.util.Objects.requireNonNull;

import io.millrace.sandbox.bench.stock.Records.Click;
import java.io.Serializable;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.functions.RichFilterFunction;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.jspecify.annotations.Nullable;

/** Passes on a click whose key is new, or that beats the revision which is stored for its key. */
final class KeepWinners extends RichFilterFunction<Click> {
  private static final long serialVersionUID = 1L;

  private interface Rule extends Serializable {
    boolean beats(int revision, int stored);
  }

  private final Rule rule;
  private transient @Nullable ValueState<Integer> winner;

  private KeepWinners(Rule rule) {
    this.rule = rule;
  }

  static DataStream<Click> first(DataStream<Click> clicks) {
    return clicks.keyBy(Click::uuid).filter(new KeepWinners((revision, stored) -> false));
  }

  static DataStream<Click> highestRevision(DataStream<Click> clicks) {
    return clicks
        .keyBy(Click::uuid)
        .filter(new KeepWinners((revision, stored) -> revision >= stored));
  }

  @Override
  public void open(OpenContext context) {
    winner = getRuntimeContext().getState(new ValueStateDescriptor<>("winner", Types.INT));
  }

  @Override
  public boolean filter(Click click) throws Exception {
    Integer stored = requireNonNull(winner).value();
    boolean wins = stored == null || rule.beats(click.revision(), stored);
    if (wins) {
      winner.update(click.revision());
    }
    return wins;
  }
}
