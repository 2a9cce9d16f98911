package io.millrace.connectors.kafka.decode;

import io.millrace.connectors.kafka.tape.Field;
import io.millrace.connectors.kafka.tape.Tape;
import io.millrace.connectors.row.type.BadValue;

/** Debezium's form of a number whose column has no fixed scale: its scale, and digits in base64. */
final class VariableDecimal {
  private final Field object = new Field();
  private final Field scale = object.member("scale");
  private final Field digits = object.member("value");

  /** Replaces such an object by its number. */
  void rewrite(Tape tape, int token) {
    object.bind(tape, token);
    if (tape.kind(scale.token()) != Tape.LONG || tape.kind(digits.token()) != Tape.TEXT) {
      throw new BadValue("an object in place of a decimal needs a \"scale\" and a \"value\"");
    }
    tape.makeDecimal(token, tape.base64(digits.token()), tape.number(scale.token()));
  }
}
