package io.millrace.connectors.row;

import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.operators.ChainingStrategy;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.api.transformations.PhysicalTransformation;

/** Flink gives a plain operator a task of its own unless it is told otherwise. */
public final class Chained {
  private Chained() {}

  /** Runs an operator in the task of the one before it. */
  public static <I, O> SingleOutputStreamOperator<O> after(
      DataStream<I> input,
      String name,
      TypeInformation<O> type,
      OneInputStreamOperator<I, O> operator) {
    SingleOutputStreamOperator<O> chained = input.transform(name, type, operator);
    ((PhysicalTransformation<O>) chained.getTransformation())
        .setChainingStrategy(ChainingStrategy.ALWAYS);
    return chained;
  }
}
