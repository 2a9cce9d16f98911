package io.millrace.connectors.kafka.decode;

import io.millrace.connectors.kafka.tape.Field;
import io.millrace.connectors.kafka.tape.Tape;
import io.millrace.connectors.row.expression.Expression;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** An expression, with the columns and fields that it reads. Only here are values boxed. */
final class Computation {
  private final Expression expression;
  private final List<Supplier<@Nullable Object>> inputs = new ArrayList<>();
  private final @Nullable Object[] values;

  /** A variable that is not among {@code columns} is a field of the record. */
  Computation(
      Expression expression, Map<String, ColumnReader> columns, RecordFields fields, Tape tape) {
    this.expression = expression;
    for (String name : expression.variables()) {
      ColumnReader column = columns.get(name);
      if (column == null) {
        Field field = fields.at(List.of(name));
        inputs.add(() -> tape.toObject(field.token()));
      } else {
        inputs.add(column::value);
      }
    }
    values = new Object[inputs.size()];
  }

  @Nullable Object evaluate() {
    return expression.evaluate(gather());
  }

  boolean test() {
    return expression.test(gather());
  }

  private @Nullable Object[] gather() {
    for (int i = 0; i < values.length; i++) {
      values[i] = inputs.get(i).get();
    }
    return values;
  }
}
