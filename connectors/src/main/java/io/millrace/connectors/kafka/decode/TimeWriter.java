package io.millrace.connectors.kafka.decode;

import io.millrace.connectors.kafka.feed.EpochUnit;
import io.millrace.connectors.kafka.feed.ValueFormat;
import io.millrace.connectors.kafka.tape.Tape;
import io.millrace.connectors.row.type.BadValue;
import io.millrace.connectors.row.type.Bytes;
import io.millrace.connectors.row.type.ColumnType;
import io.millrace.connectors.row.type.PlainNumber;
import io.millrace.connectors.row.type.TimeType;
import java.time.DateTimeException;
import java.time.format.DateTimeFormatter;
import org.jspecify.annotations.Nullable;

/** Reads a date or time in its column's format. A time that its schema explains needs none. */
final class TimeWriter extends ScalarWriter {
  private final TimeType time;
  private final ValueFormat format;
  private final @Nullable EpochUnit unit;

  /** Without a format, a number counts {@code assumed}, or is refused if that is null. */
  TimeWriter(ColumnType type, ValueFormat format, @Nullable EpochUnit assumed) {
    super(type);
    this.time = (TimeType) type.notNull();
    this.format = format;
    this.unit = format instanceof ValueFormat.Epoch epoch ? epoch.unit() : assumed;
  }

  @Override
  void writePresent(Tape tape, int token, int kind, Bytes out) {
    boolean isNumber = kind == Tape.LONG || kind == Tape.NUMBER || kind == Tape.DOUBLE;
    if (!isNumber && kind != Tape.TEXT) {
      super.writePresent(tape, token, kind, out);
    } else if (format instanceof ValueFormat.Patterned patterned) {
      writePatterned(patterned.pattern(), String.valueOf(tape.toObject(token)), out);
    } else if (isNumber || format instanceof ValueFormat.Epoch) {
      writeCount(tape, token, kind, out);
    } else {
      time.writeText(out, tape.bytes(token), tape.from(token), tape.length(token));
    }
  }

  private void writePatterned(DateTimeFormatter pattern, String text, Bytes out) {
    try {
      time.writeParsed(out, pattern.parse(text));
    } catch (DateTimeException e) {
      throw new BadValue(BadValue.of(text, time).reason() + " in the column's format");
    }
  }

  private void writeCount(Tape tape, int token, int kind, Bytes out) {
    if (unit == null) {
      throw new BadValue(
          misfit(tape, token).reason() + ". Give the column a format, such as epoch-millis");
    }
    long count =
        kind == Tape.LONG
            ? tape.number(token)
            : PlainNumber.scaled(tape.bytes(token), tape.from(token), tape.length(token), 0);
    if (count == PlainNumber.OTHER) {
      unit.write(time, out, time.number(String.valueOf(tape.toObject(token))));
    } else {
      unit.write(time, out, count);
    }
  }
}
