package io.millrace.connectors.kafka.decode;

import io.millrace.connectors.kafka.tape.Tape;
import io.millrace.connectors.row.type.Bytes;
import io.millrace.connectors.row.type.ColumnType;
import io.millrace.connectors.row.type.DecimalType;

/** Reads a String or a Decimal as Kafka Connect writes it in JSON when it sends no schema. */
final class Base64Writer extends ScalarWriter {
  private final VariableDecimal variable = new VariableDecimal();

  Base64Writer(ColumnType type) {
    super(type);
  }

  @Override
  void writePresent(Tape tape, int token, int kind, Bytes out) {
    if (kind == Tape.OBJECT) {
      variable.rewrite(tape, token);
    }
    if (kind != Tape.TEXT) {
      super.writePresent(tape, token, tape.kind(token), out);
    } else if (type instanceof DecimalType decimal) {
      decimal.writeDecimal(out, Tape.decimal(tape.base64(token), decimal.scale()));
    } else {
      type.write(out, tape.base64(token));
    }
  }
}
