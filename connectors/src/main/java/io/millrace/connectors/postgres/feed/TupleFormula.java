package io.millrace.connectors.postgres.feed;

import io.millrace.connectors.postgres.catalog.Selected;
import io.millrace.connectors.postgres.wire.Tuple;
import io.millrace.connectors.row.Column;
import io.millrace.connectors.row.expression.Expression;
import io.millrace.connectors.row.type.BadValue;
import io.millrace.connectors.row.type.Bytes;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** Evaluates a formula on tuples of one shape. */
final class TupleFormula {
  private final Expression expression;
  private final ValueWriter[] inputs;
  private final @Nullable Object[] values;
  private final Bytes scratch = new Bytes(64);

  TupleFormula(Formula formula, ToIntFunction<Selected> position) {
    expression = formula.expression();
    inputs =
        formula.inputs().stream()
            .map(input ->
                new Output(
                    new Column(input.column().name(), input.type().nearest()),
                    input,
                    null,
                    null,
                    null))
            .map(output -> new ValueWriter(output, position))
            .toArray(ValueWriter[]::new);
    values = new Object[inputs.length];
  }

  @Nullable Object evaluate(Tuple tuple) {
    return expression.evaluate(read(tuple));
  }

  boolean test(Tuple tuple) {
    return expression.test(read(tuple));
  }

  private @Nullable Object[] read(Tuple tuple) {
    for (int i = 0; i < inputs.length; i++) {
      scratch.truncate(0);
      try {
        inputs[i].write(tuple, scratch);
      } catch (BadValue e) {
        scratch.truncate(0);
        inputs[i].writeSubstitute(tuple, scratch);
      }
      values[i] = inputs[i].type().read(scratch.array(), 0);
    }
    return values;
  }
}
