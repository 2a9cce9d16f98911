package io.millrace.connectors.postgres.feed;

import static java.util.Objects.requireNonNull;

import io.millrace.connectors.postgres.catalog.Selected;
import io.millrace.connectors.postgres.type.Decoder;
import io.millrace.connectors.postgres.wire.Tuple;
import io.millrace.connectors.row.type.BadValue;
import io.millrace.connectors.row.type.Bytes;
import io.millrace.connectors.row.type.ColumnType;
import io.millrace.connectors.row.type.ColumnTypes;
import io.millrace.connectors.row.type.NullableType;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** Writes one column's value from tuples of one shape. */
final class ValueWriter {
  private final String name;
  private final ColumnType type;
  private final @Nullable NullableType nullable;
  private final byte @Nullable [] fallback;
  private final @Nullable TupleFormula formula;
  private final @Nullable Decoder decoder;
  private final int position;

  ValueWriter(Output output, ToIntFunction<Selected> positions) {
    Input input = output.input();
    Formula computed = output.formula();
    name = output.column().name();
    type = ColumnTypes.parse(output.column().type());
    nullable = type instanceof NullableType outer ? outer : null;
    fallback = output.fallback();
    formula = computed == null ? null : new TupleFormula(computed, positions);
    decoder = input == null ? null : input.type().decoder();
    position = input == null ? -1 : positions.applyAsInt(input.selected());
  }

  ColumnType type() {
    return type;
  }

  int position() {
    return position;
  }

  void write(Tuple tuple, Bytes out) {
    try {
      if (decoder == null) {
        writeComputed(requireNonNull(formula).evaluate(tuple), out);
      } else if (tuple.isNull(position)) {
        writeNull(out);
      } else {
        ColumnType to = nullable == null ? type : nullable.present(out);
        decoder.decode(tuple.bytes(), tuple.offset(position), tuple.length(position), to, out);
      }
    } catch (BadValue e) {
      throw new BadValue("column \"" + name + "\": " + e.reason());
    }
  }

  private void writeComputed(@Nullable Object value, Bytes out) {
    if (value == null) {
      writeNull(out);
    } else {
      type.write(out, value);
    }
  }

  private void writeNull(Bytes out) {
    if (fallback == null) {
      type.writeNull(out);
    } else {
      out.put(fallback);
    }
  }
}
