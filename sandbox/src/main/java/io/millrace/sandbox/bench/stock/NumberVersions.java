package io.millrace.sandbox.bench.stock;

import static java.util.Objects.requireNonNull;

import io.millrace.sandbox.bench.stock.Records.Change;
import io.millrace.sandbox.bench.stock.Records.Event;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.functions.RichMapFunction;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.tuple.Tuple2;
import org.jspecify.annotations.Nullable;

/** Counts each event's versions, and remembers its owner, which a delete does not carry. */
final class NumberVersions extends RichMapFunction<Change, Change> {
  private static final long serialVersionUID = 1L;

  private transient @Nullable ValueState<Tuple2<Long, Long>> versionAndOwner;

  @Override
  public void open(OpenContext context) {
    versionAndOwner =
        getRuntimeContext()
            .getState(new ValueStateDescriptor<>("last", Types.TUPLE(Types.LONG, Types.LONG)));
  }

  @Override
  public Change map(Change change) throws Exception {
    Tuple2<Long, Long> last = requireNonNull(versionAndOwner).value();
    Event event = change.event();
    long version = last == null ? 1 : last.f0 + 1;
    long owner = event != null ? event.owner() : last != null ? last.f1 : 0;
    versionAndOwner.update(Tuple2.of(version, owner));
    return new Change(change.id(), event, version, owner, "");
  }
}
