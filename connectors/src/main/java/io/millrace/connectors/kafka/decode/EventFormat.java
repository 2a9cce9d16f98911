package io.millrace.connectors.kafka.decode;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.connectors.kafka.event.EventTable;
import io.millrace.connectors.kafka.feed.EpochUnit;
import io.millrace.connectors.kafka.tape.Field;
import io.millrace.connectors.kafka.tape.JsonScanner;
import io.millrace.connectors.kafka.tape.Tape;
import io.millrace.connectors.row.type.BadValue;
import io.millrace.connectors.row.type.Bytes;
import io.millrace.connectors.row.type.ColumnTypes;
import io.millrace.connectors.row.type.TimeType;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A value is a JSON event, with Wikimedia's envelope: {@code $schema} and {@code meta}. */
final class EventFormat implements RecordFormat {
  private static final byte[] CANARY = "canary".getBytes(UTF_8);
  private static final TimeType TIME = (TimeType) ColumnTypes.parse("DateTime64(3, 'UTC')");
  private static final int MOST_VERSIONS = 100;

  private final EventTable table;
  private final Tape tape;
  private final JsonScanner scanner;
  private final EventShape shape;
  private final Field event = new Field();
  private final Field schema = event.member("$schema");
  private final Field domain = event.member("meta").member("domain");
  private final List<Field> times = List.of(event.member("meta").member("dt"), event.member("dt"));
  private final Field id;
  private final Field time;
  private final Field datacenter;
  private final Field extra;
  private final Bytes scratch = new Bytes(0);
  private final Set<String> versions = new HashSet<>();

  private byte[] lastVersion = {};
  private @Nullable String lastRejection;
  private byte[] prefix = {};
  private long millis;

  EventFormat(EventTable table, RecordFields fields, Tape tape) {
    this.table = table;
    this.tape = tape;
    this.scanner = new JsonScanner(tape, Tape.IN_VALUE);
    this.shape = new EventShape(table, fields, tape);
    this.id = fields.at(List.of(EventTable.ID.name()));
    this.time = fields.at(List.of(EventTable.TIME));
    this.datacenter = fields.at(List.of(EventTable.DATACENTER));
    this.extra = fields.at(List.of(EventTable.EXTRA));
  }

  /** Turns to a record. Its own time counts if the event tells none. */
  void expect(byte[] topicPrefix, long recordMillis) {
    prefix = topicPrefix;
    millis = Math.max(0, Math.min(recordMillis, TIME.latest().toEpochMilli()));
  }

  EventShape shape() {
    return shape;
  }

  /** Some of the values of {@code $schema} that it has met. */
  Set<String> versions() {
    return versions;
  }

  @Override
  public Action readValue(RecordFields fields) {
    int root = scanner.scan();
    if (tape.kind(root) != Tape.OBJECT) {
      throw new BadValue("the record's value is not an object");
    }
    event.bind(tape, root);
    if (tape.kind(domain.token()) == Tape.TEXT && tape.textEquals(domain.token(), CANARY)) {
      return Action.NOTHING;
    }
    readTime();
    checkVersion();
    fields.bindValue(root, Tape.ABSENT);
    extra.bind(tape, shape.bind(root));
    if (id.token() != Tape.ABSENT && tape.length(id.token()) == 0) {
      id.bind(tape, Tape.ABSENT);
    }
    int token = tape.addLong(millis);
    tape.makeTime(token, EpochUnit.MILLIS);
    time.bind(tape, token);
    datacenter.bind(tape, tape.addText(prefix));
    return Action.STORE;
  }

  private void readTime() {
    for (Field field : times) {
      int token = field.token();
      if (tape.kind(token) == Tape.TEXT && isTime(token)) {
        millis = Bytes.getLong(scratch.array(), 0);
        return;
      }
    }
  }

  private boolean isTime(int token) {
    try {
      scratch.truncate(0);
      TIME.writeText(scratch, tape.bytes(token), tape.from(token), tape.length(token));
      return true;
    } catch (BadValue e) {
      return false;
    }
  }

  private void checkVersion() {
    if (tape.kind(schema.token()) != Tape.TEXT) {
      return;
    }
    if (!tape.textEquals(schema.token(), lastVersion)) {
      lastVersion = tape.copy(schema.token());
      String version = tape.text(schema.token());
      lastRejection = table.rejected().get(version);
      if (versions.size() < MOST_VERSIONS && version.length() < 1000) {
        versions.add(version);
      }
    }
    if (lastRejection != null) {
      throw new BadValue(
          "the schema %s is incompatible: %s".formatted(tape.text(schema.token()), lastRejection));
    }
  }

  @Override
  public int readKey() {
    return Tape.ABSENT;
  }

  /** An event without an id is stored. */
  @Override
  public boolean needsKey() {
    return false;
  }
}
