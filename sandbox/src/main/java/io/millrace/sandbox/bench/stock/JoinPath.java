package io.millrace.sandbox.bench.stock;

import static java.util.Objects.requireNonNull;

import io.millrace.sandbox.bench.stock.Records.Node;
import io.millrace.sandbox.bench.stock.Records.Owned;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.functions.co.RichCoFlatMapFunction;
import org.apache.flink.util.Collector;
import org.jspecify.annotations.Nullable;

/**
 * Gives each row its owner's path, and holds it back until that is known. A row keeps the path that
 * it got: unlike Millrace, this does nothing about a transfer.
 */
final class JoinPath<T extends Owned<T>> extends RichCoFlatMapFunction<T, Node, T> {
  private static final long serialVersionUID = 1L;

  private final TypeInformation<T> type;
  private transient @Nullable ValueState<String> path;
  private transient @Nullable ListState<T> waiting;

  private JoinPath(TypeInformation<T> type) {
    this.type = type;
  }

  static <T extends Owned<T>> DataStream<T> of(DataStream<T> rows, DataStream<Node> owners) {
    return rows.connect(owners)
        .keyBy(row -> row.owner(), Node::id, Types.LONG)
        .flatMap(new JoinPath<>(rows.getType()), rows.getType());
  }

  @Override
  public void open(OpenContext context) {
    path = getRuntimeContext().getState(new ValueStateDescriptor<>("path", Types.STRING));
    waiting = getRuntimeContext().getListState(new ListStateDescriptor<>("waiting", type));
  }

  @Override
  public void flatMap1(T row, Collector<T> out) throws Exception {
    String known = requireNonNull(path).value();
    if (known == null) {
      requireNonNull(waiting).add(row);
    } else {
      out.collect(row.at(known));
    }
  }

  @Override
  public void flatMap2(Node owner, Collector<T> out) throws Exception {
    requireNonNull(path).update(owner.path());
    for (T row : requireNonNull(waiting).get()) {
      out.collect(row.at(owner.path()));
    }
    waiting.clear();
  }
}
