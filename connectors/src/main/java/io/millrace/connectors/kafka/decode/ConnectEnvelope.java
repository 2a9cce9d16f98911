package io.millrace.connectors.kafka.decode;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.millrace.connectors.kafka.feed.EpochUnit;
import io.millrace.connectors.kafka.tape.Field;
import io.millrace.connectors.kafka.tape.JsonScanner;
import io.millrace.connectors.kafka.tape.Tape;
import io.millrace.connectors.row.type.BadValue;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * Opens Kafka Connect's {@code {"schema": …, "payload": …}}, and turns the payload's times,
 * decimals and bytes into what the schema says that they are.
 */
final class ConnectEnvelope {
  static final String DECIMAL = "org.apache.kafka.connect.data.Decimal";
  static final String VARIABLE_DECIMAL = "io.debezium.data.VariableScaleDecimal";

  private static final ObjectMapper JSON = new ObjectMapper();
  private static final Map<String, EpochUnit> TIMES =
      Map.of(
          "io.debezium.time.Date", EpochUnit.DAYS,
          "io.debezium.time.Timestamp", EpochUnit.MILLIS,
          "io.debezium.time.MicroTimestamp", EpochUnit.MICROS,
          "io.debezium.time.NanoTimestamp", EpochUnit.NANOS,
          "org.apache.kafka.connect.data.Date", EpochUnit.DAYS,
          "org.apache.kafka.connect.data.Timestamp", EpochUnit.MILLIS);

  /** Rewrites one token. */
  private interface Conversion {
    Conversion NONE = token -> {};

    void apply(int token);
  }

  private final Tape tape;
  private final Field envelope = new Field();
  private final Field schema = envelope.member("schema");
  private final Field payload = envelope.member("payload");
  private byte[] lastSchema = {};
  private Conversion conversion = Conversion.NONE;

  ConnectEnvelope(Tape tape) {
    this.tape = tape;
  }

  /** Returns the payload, which is the whole value if it has no envelope. */
  int open(int value) {
    envelope.bind(tape, value);
    if (schema.token() == Tape.ABSENT || payload.token() == Tape.ABSENT) {
      return value;
    }
    if (tape.kind(schema.token()) == Tape.OBJECT) {
      if (!tape.textEquals(schema.token(), lastSchema)) {
        byte[] text = tape.copy(schema.token());
        conversion = conversionOf(parse(text));
        lastSchema = text;
      }
      conversion.apply(payload.token());
    }
    return payload.token();
  }

  /** The schema in a value's envelope, or a missing node. */
  static JsonNode schemaOf(byte[] value) {
    Tape tape = new Tape();
    tape.reset(null, value);
    ConnectEnvelope opened = new ConnectEnvelope(tape);
    opened.open(new JsonScanner(tape, Tape.IN_VALUE).scan());
    return parse(opened.lastSchema);
  }

  static int scaleOf(JsonNode decimal) {
    return decimal.path("parameters").path("scale").asInt();
  }

  private static JsonNode parse(byte[] text) {
    try {
      return JSON.readTree(text);
    } catch (IOException e) {
      throw new BadValue("the record's schema cannot be read");
    }
  }

  private Conversion conversionOf(JsonNode type) {
    String name = type.path("name").asText();
    EpochUnit unit = TIMES.get(name);
    if (unit != null) {
      return on(Tape.LONG, token -> tape.makeTime(token, unit));
    }
    if (name.equals(DECIMAL)) {
      int scale = scaleOf(type);
      return on(Tape.TEXT, token -> tape.makeDecimal(token, tape.base64(token), scale));
    }
    if (name.equals(VARIABLE_DECIMAL)) {
      VariableDecimal decimal = new VariableDecimal();
      return on(Tape.OBJECT, token -> decimal.rewrite(tape, token));
    }
    return switch (type.path("type").asText()) {
      case "bytes" -> on(Tape.TEXT, token -> tape.replace(token, Tape.BYTES, tape.base64(token)));
      case "array" -> ofElements(conversionOf(type.path("items")));
      case "struct" -> ofMembers(type.path("fields"));
      default -> Conversion.NONE;
    };
  }

  private Conversion ofElements(Conversion each) {
    return on(
        Tape.ARRAY,
        array -> {
          for (int token = array + 1; token < tape.next(array); token = tape.next(token)) {
            each.apply(token);
          }
        });
  }

  private Conversion ofMembers(JsonNode types) {
    Field struct = new Field();
    Map<Field, Conversion> members = new LinkedHashMap<>();
    for (JsonNode type : types) {
      Conversion each = conversionOf(type);
      if (each != Conversion.NONE) {
        members.put(struct.member(type.path("field").asText()), each);
      }
    }
    return members.isEmpty()
        ? Conversion.NONE
        : token -> {
          struct.bind(tape, token);
          members.forEach((member, each) -> each.apply(member.token()));
        };
  }

  private Conversion on(int kind, Conversion rewrite) {
    return token -> {
      if (tape.kind(token) == kind) {
        rewrite.apply(token);
      }
    };
  }
}
