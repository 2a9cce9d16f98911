package io.millrace.connectors.kafka.decode;

import io.millrace.connectors.kafka.server.SchemaRegistry;
import io.millrace.connectors.kafka.tape.AvroScanner;
import io.millrace.connectors.kafka.tape.Tape;

/** A value is an Avro record in Confluent's framing. A key is the same, or as in a JSON topic. */
final class AvroFormat implements RecordFormat {
  private final AvroScanner value;
  private final AvroScanner key;
  private final JsonFormat json;

  AvroFormat(Tape tape, SchemaRegistry registry) {
    this.value = new AvroScanner(tape, Tape.IN_VALUE, registry::schema);
    this.key = new AvroScanner(tape, Tape.IN_KEY, registry::schema);
    this.json = new JsonFormat(tape);
  }

  @Override
  public Action readValue(RecordFields fields) {
    int root = value.scan();
    fields.bindValue(root, root);
    return Action.STORE;
  }

  @Override
  public int readKey() {
    return key.isFramed() ? RecordFormat.unlessMalformed(key::scan) : json.readKey();
  }
}
