package io.millrace.connectors.kafka.decode;

import io.millrace.connectors.kafka.server.SchemaRegistry;
import io.millrace.connectors.kafka.tape.AvroScanner;
import io.millrace.connectors.kafka.tape.JsonScanner;
import io.millrace.connectors.kafka.tape.Tape;
import io.millrace.connectors.row.type.BadValue;
import java.util.function.IntSupplier;

/** A value is the row itself, with no envelope. Each supplier scans, and gives the root's token. */
record PlainFormat(IntSupplier value, IntSupplier key) implements RecordFormat {
  static PlainFormat json(Tape tape) {
    JsonScanner key = new JsonScanner(tape, Tape.IN_KEY);
    return new PlainFormat(
        new JsonScanner(tape, Tape.IN_VALUE)::scan,
        () -> {
          byte[] bytes = tape.source(Tape.IN_KEY);
          return bytes.length > 0 && (bytes[0] == '{' || bytes[0] == '"')
              ? key.scan()
              : Tape.ABSENT;
        });
  }

  /** In Confluent's framing. A key is the same, or as in a JSON topic. */
  static PlainFormat avro(Tape tape, SchemaRegistry registry) {
    AvroScanner key = new AvroScanner(tape, Tape.IN_KEY, registry::schema);
    IntSupplier jsonKey = json(tape).key();
    return new PlainFormat(
        new AvroScanner(tape, Tape.IN_VALUE, registry::schema)::scan,
        () -> key.isFramed() ? key.scan() : jsonKey.getAsInt());
  }

  @Override
  public Action readValue(RecordFields fields) {
    int root = value.getAsInt();
    fields.bindValue(root, root);
    return Action.STORE;
  }

  /** A key may well be plain text or bytes. */
  @Override
  public int readKey() {
    try {
      return key.getAsInt();
    } catch (BadValue e) {
      return Tape.ABSENT;
    }
  }
}
