package io.millrace.connectors.postgres.feed;

import io.millrace.connectors.postgres.catalog.Selected;
import io.millrace.connectors.postgres.type.Decoder;
import io.millrace.connectors.postgres.wire.Tuple;
import io.millrace.connectors.row.type.Bytes;
import io.millrace.connectors.row.type.ColumnType;
import io.millrace.connectors.row.type.ColumnTypes;
import io.millrace.connectors.row.type.NullableType;
import io.millrace.connectors.row.type.TimeType;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** Writes one column's value from tuples of one shape. */
final class ValueWriter {
  private final String name;
  private final ColumnType type;
  private final @Nullable NullableType nullable;
  private final byte @Nullable [] fallback;
  private final @Nullable TupleFormula formula;
  private final @Nullable Input input;
  private final @Nullable Decoder decoder;
  private final int position;

  ValueWriter(Output output, ToIntFunction<Selected> positions) {
    Formula computed = output.formula();
    name = output.column().name();
    type = ColumnTypes.parse(output.column().type());
    nullable = type instanceof NullableType outer ? outer : null;
    fallback = output.fallback();
    formula = computed == null ? null : new TupleFormula(computed, positions);
    input = output.input();
    decoder = input == null ? null : input.type().decoder();
    position = input == null ? -1 : positions.applyAsInt(input.selected());
  }

  String name() {
    return name;
  }

  ColumnType type() {
    return type;
  }

  int position() {
    return position;
  }

  /** Throws {@link BadValue}, perhaps after writing a part, if the type cannot hold the value. */
  void write(Tuple tuple, Bytes out) {
    if (decoder == null) {
      writeComputed(formula == null ? null : formula.evaluate(tuple), out);
    } else if (tuple.isNull(position)) {
      writeNull(out);
    } else {
      ColumnType to = nullable == null ? type : nullable.present(out);
      decoder.decode(tuple.bytes(), tuple.offset(position), tuple.length(position), to, out);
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

  /** For a time, the nearest that the type holds. Else the default, NULL, zero or empty. */
  void writeSubstitute(Tuple tuple, Bytes out) {
    if (input != null
        && !tuple.isNull(position)
        && input.column().type().name().matches("date|timestamp(tz)?")
        && type.notNull() instanceof TimeType time) {
      // Both count from the year 2000, which every time type holds.
      type.write(out, tuple.bytes()[tuple.offset(position)] < 0 ? time.earliest() : time.latest());
    } else if (fallback != null) {
      out.put(fallback);
    } else {
      type.writeBlank(out);
    }
  }

  /** The source's value as text. A computed value has none. */
  String original(Tuple tuple) {
    if (input == null || tuple.isNull(position)) {
      return "";
    }
    return input.type().text(tuple.bytes(), tuple.offset(position), tuple.length(position));
  }
}
