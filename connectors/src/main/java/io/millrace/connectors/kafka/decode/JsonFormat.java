package io.millrace.connectors.kafka.decode;

import io.millrace.connectors.kafka.tape.JsonScanner;
import io.millrace.connectors.kafka.tape.Tape;

/** A value is a JSON object, whose members are the row. */
final class JsonFormat implements RecordFormat {
  private final Tape tape;
  private final JsonScanner value;
  private final JsonScanner key;

  JsonFormat(Tape tape) {
    this.tape = tape;
    this.value = new JsonScanner(tape, Tape.IN_VALUE);
    this.key = new JsonScanner(tape, Tape.IN_KEY);
  }

  @Override
  public Action readValue(RecordFields fields) {
    int root = value.scan();
    fields.bindValue(root, root);
    return Action.STORE;
  }

  @Override
  public int readKey() {
    byte[] bytes = tape.source(Tape.IN_KEY);
    return bytes.length > 0 && (bytes[0] == '{' || bytes[0] == '"')
        ? RecordFormat.unlessMalformed(key::scan)
        : Tape.ABSENT;
  }
}
