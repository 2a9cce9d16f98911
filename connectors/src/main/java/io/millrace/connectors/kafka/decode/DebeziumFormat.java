package io.millrace.connectors.kafka.decode;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.millrace.connectors.kafka.feed.EpochUnit;
import io.millrace.connectors.kafka.tape.Field;
import io.millrace.connectors.kafka.tape.JsonScanner;
import io.millrace.connectors.kafka.tape.Tape;
import io.millrace.connectors.row.type.BadValue;
import io.millrace.connectors.row.type.TimeType;

/** A value is a Debezium change event in JSON, with or without Kafka Connect's schema around it. */
final class DebeziumFormat implements RecordFormat {
  private static final byte[] PLACEHOLDER = "__debezium_unavailable_value".getBytes(US_ASCII);
  private static final byte[] WITHHELD =
      "Debezium left out a large value that did not change. Set REPLICA IDENTITY FULL on the source table"
          .getBytes(US_ASCII);

  private final Tape tape;
  private final JsonScanner scanner;
  private final PlainFormat json;
  private final ConnectEnvelope valueEnvelope;
  private final ConnectEnvelope keyEnvelope;
  private final Field event = new Field();
  private final Field op = event.member("op");
  private final Field before = event.member("before");
  private final Field after = event.member("after");

  DebeziumFormat(Tape tape) {
    this.tape = tape;
    this.scanner = new JsonScanner(tape, Tape.IN_VALUE);
    this.json = PlainFormat.json(tape);
    this.valueEnvelope = new ConnectEnvelope(tape);
    this.keyEnvelope = new ConnectEnvelope(tape);
  }

  @Override
  public Action readValue(RecordFields fields) {
    int payload = valueEnvelope.open(scanner.scan());
    if (tape.kind(payload) == Tape.NULL) {
      fields.bindValue(Tape.ABSENT, Tape.ABSENT);
      return Action.DELETE_BY_KEY;
    }
    event.bind(tape, payload);
    if (tape.kind(op.token()) != Tape.TEXT || tape.length(op.token()) != 1) {
      throw new BadValue("not a Debezium change event: it has no \"op\" of one letter");
    }
    switch (tape.bytes(op.token())[tape.from(op.token())]) {
      case 'c', 'r', 'u' -> {
        if (tape.kind(after.token()) != Tape.OBJECT) {
          throw new BadValue("the change event has no object in \"after\"");
        }
        markWithheld(after.token());
        fields.bindValue(payload, after.token());
        return Action.STORE;
      }
      case 'd' -> {
        boolean described = tape.kind(before.token()) == Tape.OBJECT;
        fields.bindValue(payload, described ? before.token() : Tape.ABSENT);
        return described ? Action.DELETE : Action.DELETE_BY_KEY;
      }
      case 'm' -> {
        return Action.NOTHING;
      }
      case 't' ->
          throw new BadValue("the source table was truncated, which a Kafka table does not follow");
      default -> throw new BadValue("the change event's \"op\" is none of c, r, u, d, t and m");
    }
  }

  private void markWithheld(int row) {
    for (int token = row + 1; token < tape.next(row); token++) {
      int kind = tape.kind(token);
      if ((kind == Tape.TEXT || kind == Tape.BYTES) && tape.textEquals(token, PLACEHOLDER)) {
        tape.replace(token, Tape.WITHHELD, WITHHELD);
      }
    }
  }

  @Override
  public int readKey() {
    return keyEnvelope.open(json.readKey());
  }

  /** What Debezium counts in a source column of this type's precision, if no schema says. */
  static EpochUnit unitOf(TimeType type) {
    long nanos = type.tick().toNanos();
    if (nanos > 1_000_000_000) {
      return EpochUnit.DAYS;
    }
    return nanos >= 1_000_000
        ? EpochUnit.MILLIS
        : nanos >= 1000 ? EpochUnit.MICROS : EpochUnit.NANOS;
  }
}
