package io.millrace.connectors.kafka.decode;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.connectors.kafka.feed.EpochUnit;
import io.millrace.connectors.kafka.tape.Field;
import io.millrace.connectors.kafka.tape.Tape;
import io.millrace.connectors.row.type.BadValue;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/** All that columns and expressions read of a record. What none of them reads costs nothing. */
final class RecordFields {
  /** The first names of a path that stand for a part of the record, and not for a row's field. */
  private enum Part {
    VALUE,
    KEY,
    TOPIC,
    PARTITION,
    OFFSET,
    TIMESTAMP,
    HEADERS;

    static @Nullable Part named(String name) {
      return Stream.of(values())
          .filter(part -> name.equals("_" + part.name().toLowerCase(Locale.ROOT)))
          .findAny()
          .orElse(null);
    }
  }

  private record Read(Part part, Field field) {}

  private final Tape tape;
  private final Field row = new Field();
  private final Field value = new Field();
  private final Field parsedKey = new Field();
  private final List<Read> reads = new ArrayList<>();

  RecordFields(Tape tape) {
    this.tape = tape;
  }

  static boolean isInRow(List<String> path) {
    return Part.named(path.get(0)) == null;
  }

  /** The field at a path, which is looked for from now on. */
  Field at(List<String> path) {
    Part part = Part.named(path.get(0));
    List<String> rest = path.subList(1, path.size());
    if (part == null) {
      return row.member(path);
    } else if (part == Part.VALUE) {
      return value.member(rest);
    } else if (part == Part.KEY && !rest.isEmpty()) {
      return parsedKey.member(rest);
    }
    Read read = reads.stream().filter(it -> it.part() == part).findAny().orElse(null);
    if (read == null) {
      read = new Read(part, new Field());
      reads.add(read);
    }
    return read.field().member(rest);
  }

  /** Takes the whole value, and the object within it that is the row. */
  void bindValue(int whole, int object) {
    if (object != Tape.ABSENT && tape.kind(object) != Tape.OBJECT && row.hasMembers()) {
      throw new BadValue("the record's value is not an object");
    }
    value.bind(tape, whole);
    bindRow(object);
  }

  void bindRow(int object) {
    row.bind(tape, object);
  }

  /** Binds all but the value. */
  void bindRecord(ConsumerRecord<byte[], byte[]> record, RecordFormat format) {
    if (parsedKey.hasMembers()) {
      parsedKey.bind(tape, format.readKey());
    }
    for (int i = 0; i < reads.size(); i++) {
      Read read = reads.get(i);
      read.field().bind(tape, add(read.part(), record));
    }
  }

  private int add(Part part, ConsumerRecord<byte[], byte[]> record) {
    return switch (part) {
      case KEY -> addKey(record);
      case TOPIC -> tape.addText(record.topic().getBytes(UTF_8));
      case PARTITION -> tape.addLong(record.partition());
      case OFFSET -> tape.addLong(record.offset());
      case TIMESTAMP -> addTimestamp(record.timestamp());
      case HEADERS -> addHeaders(record);
      case VALUE -> value.token();
    };
  }

  /** Adds the key as the bytes that it is. */
  int addKey(ConsumerRecord<byte[], byte[]> record) {
    byte[] key = record.key();
    return key == null ? Tape.ABSENT : tape.add(Tape.TEXT | Tape.IN_KEY, 0, key.length);
  }

  private int addTimestamp(long millis) {
    if (millis == ConsumerRecord.NO_TIMESTAMP) {
      return Tape.ABSENT;
    }
    int token = tape.addLong(millis);
    tape.makeTime(token, EpochUnit.MILLIS);
    return token;
  }

  private int addHeaders(ConsumerRecord<byte[], byte[]> record) {
    int token = tape.open(Tape.OBJECT, 0, 0);
    List<Map.Entry<String, byte[]>> headers = Letters.headersOf(record);
    for (Map.Entry<String, byte[]> header : headers) {
      tape.addText(header.getKey().getBytes(UTF_8));
      tape.addText(header.getValue());
    }
    tape.close(token, 0, headers.size());
    return token;
  }
}
