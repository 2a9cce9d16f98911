package io.millrace.connectors.kafka.decode;

import io.millrace.connectors.kafka.feed.EpochUnit;
import io.millrace.connectors.kafka.tape.Tape;
import io.millrace.connectors.row.type.Bytes;
import io.millrace.connectors.row.type.ColumnType;
import io.millrace.connectors.row.type.IntegerType;
import io.millrace.connectors.row.type.StringType;
import java.time.LocalDate;
import java.time.ZoneOffset;

/** Offers a token to its type as what it is. A String takes any JSON value, as it was written. */
class ScalarWriter extends ValueWriter {
  private final boolean isString;

  ScalarWriter(ColumnType type) {
    super(type);
    this.isString = type.notNull() instanceof StringType;
  }

  @Override
  void writePresent(Tape tape, int token, int kind, Bytes out) {
    if (kind == Tape.TEXT
        || kind == Tape.NUMBER
        || kind == Tape.BYTES
        || (isString && kind != Tape.WITHHELD && tape.length(token) > 0)) {
      type.writeText(out, tape.bytes(token), tape.from(token), tape.length(token));
    } else if (kind == Tape.LONG) {
      type.writeLong(out, tape.number(token));
    } else if (kind == Tape.BOOLEAN) {
      type.writeBoolean(out, tape.number(token) != 0);
    } else if (kind == Tape.DOUBLE) {
      type.writeDouble(out, Double.longBitsToDouble(tape.number(token)));
    } else if (kind == Tape.TIME) {
      writeTime(tape.unit(token), tape.number(token), out);
    } else {
      throw misfit(tape, token);
    }
  }

  private void writeTime(EpochUnit unit, long count, Bytes out) {
    if (type instanceof IntegerType) {
      type.writeLong(out, count);
    } else if (isString && unit == EpochUnit.DAYS) {
      out.putString(LocalDate.ofInstant(unit.instant(count), ZoneOffset.UTC).toString());
    } else {
      unit.write(type, out, count);
    }
  }
}
