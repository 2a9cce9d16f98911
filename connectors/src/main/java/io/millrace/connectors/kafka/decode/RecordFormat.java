package io.millrace.connectors.kafka.decode;

import io.millrace.connectors.kafka.feed.KafkaFeed;
import io.millrace.connectors.kafka.server.KafkaServer;
import io.millrace.connectors.kafka.server.SchemaRegistry;
import io.millrace.connectors.kafka.tape.Tape;

/** Finds a record's fields on the tape, for one {@link Format}. */
interface RecordFormat {
  /** What a record's value asks for. */
  enum Action {
    STORE,
    /** The row fields describe the row that is gone. */
    DELETE,
    /** The value says nothing, so the record is like one without a value. */
    DELETE_BY_KEY,
    NOTHING
  }

  /** Parses the value, and binds the value and row fields. */
  Action readValue(RecordFields fields);

  /** Returns the key's token if it has this format's structure, or else {@link Tape#ABSENT}. */
  int readKey();

  /** Whether a record is a dead letter if it has no value for a key column. */
  default boolean needsKey() {
    return true;
  }

  static RecordFormat of(KafkaFeed feed, KafkaServer server, Tape tape) {
    return switch (feed.format()) {
      case JSON -> PlainFormat.json(tape);
      case DEBEZIUM_JSON -> new DebeziumFormat(tape);
      case AVRO -> PlainFormat.avro(tape, SchemaRegistry.of(server, feed.name()));
    };
  }
}
