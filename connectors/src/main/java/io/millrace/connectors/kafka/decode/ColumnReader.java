package io.millrace.connectors.kafka.decode;

import io.millrace.connectors.kafka.feed.ColumnPlan;
import io.millrace.connectors.kafka.feed.Format;
import io.millrace.connectors.kafka.feed.KafkaFeed;
import io.millrace.connectors.kafka.feed.ValueFormat;
import io.millrace.connectors.kafka.tape.Field;
import io.millrace.connectors.kafka.tape.Tape;
import io.millrace.connectors.row.expression.Expression;
import io.millrace.connectors.row.type.BadValue;
import io.millrace.connectors.row.type.Bytes;
import io.millrace.connectors.row.type.ColumnType;
import io.millrace.connectors.row.type.DecimalType;
import io.millrace.connectors.row.type.StringType;
import io.millrace.connectors.row.type.TimeType;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Gives one column's value in the current record. */
final class ColumnReader {
  private final ColumnPlan plan;
  private final Tape tape;
  private final Field field;
  private final ValueWriter writer;
  private final @Nullable Computation computation;
  private final boolean inKey;
  private final Bytes scratch = new Bytes(0);

  /** An expression can read the columns that are in {@code earlier}. */
  ColumnReader(
      ColumnPlan plan,
      KafkaFeed feed,
      RecordFormat format,
      Map<String, ColumnReader> earlier,
      RecordFields fields,
      Tape tape) {
    Expression expression = plan.expression();
    this.plan = plan;
    this.tape = tape;
    this.field = expression == null ? fields.at(plan.path()) : new Field();
    this.writer = ValueWriter.of(plan.type(), type -> leaf(type, plan, feed.format()));
    this.computation =
        expression == null ? null : new Computation(expression, earlier, fields, tape);
    this.inKey = format.needsKey() && feed.key().contains(plan.name());
  }

  private static ValueWriter leaf(ColumnType type, ColumnPlan plan, Format format) {
    ColumnType values = type.notNull();
    if (values instanceof TimeType time) {
      boolean fromDebezium = format == Format.DEBEZIUM_JSON && RecordFields.isInRow(plan.path());
      return new TimeWriter(type, plan.format(), fromDebezium ? DebeziumFormat.unitOf(time) : null);
    }
    return plan.format() instanceof ValueFormat.Base64Text
            && (values instanceof StringType || values instanceof DecimalType)
        ? new Base64Writer(type)
        : new ScalarWriter(type);
  }

  ColumnPlan plan() {
    return plan;
  }

  Field field() {
    return field;
  }

  /** Writes the value, or else the default, or else NULL. */
  void write(Bytes out) {
    if (offer(out)) {
      return;
    }
    byte[] fallback = plan.fallback();
    if (fallback != null) {
      out.put(fallback);
    } else if (inKey) {
      throw bad("it is in the key, and " + lack());
    } else {
      try {
        plan.type().writeNull(out);
      } catch (BadValue e) {
        throw bad(lack() + ". Make the column Nullable, or give it a default");
      }
    }
  }

  /** The value as the column would hold it, or else the default, or else null. */
  @Nullable Object value() {
    byte[] value = isGiven() ? scratch.array() : plan.fallback();
    return value == null ? null : plan.type().read(value, 0);
  }

  /** Whether the record itself has a value. */
  boolean isGiven() {
    scratch.truncate(0);
    return offer(scratch);
  }

  /** Whether the record has a value other than zero, the empty string or the start of 1970. */
  boolean isGivenAndNotZero() {
    return isGiven() && IntStream.range(0, scratch.size()).anyMatch(at -> scratch.array()[at] != 0);
  }

  /** Writes the value if the record has one. */
  private boolean offer(Bytes out) {
    try {
      if (computation != null) {
        Object result = computation.evaluate();
        if (result != null) {
          plan.type().write(out, result);
        }
        return result != null;
      }
      if (tape.kind(field.token()) == Tape.NULL) {
        return false;
      }
      writer.write(tape, field.token(), out);
      return true;
    } catch (BadValue e) {
      throw bad(e.reason());
    }
  }

  private String lack() {
    if (computation != null) {
      return "its expression gave null";
    }
    return "the field "
        + String.join(".", plan.path())
        + (field.token() == Tape.ABSENT ? " is missing" : " is null");
  }

  private BadValue bad(String problem) {
    return new BadValue("column \"" + plan.name() + "\": " + problem);
  }
}
