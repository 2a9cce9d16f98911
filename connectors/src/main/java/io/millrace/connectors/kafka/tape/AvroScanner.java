package io.millrace.connectors.kafka.tape;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.connectors.kafka.feed.EpochUnit;
import io.millrace.connectors.row.type.BadValue;
import io.millrace.connectors.row.type.Bytes;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.UUID;
import java.util.function.IntFunction;
import org.apache.avro.AvroRuntimeException;
import org.apache.avro.LogicalType;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DecoderFactory;

/** Puts one Avro datum on a tape: a record or a map as an object, and a union as its branch. */
public final class AvroScanner {
  /** Confluent's framing: a zero byte, and the id of the writer's schema. */
  private static final int FRAME = 5;

  private final Tape tape;
  private final int where;
  private final IntFunction<Schema> schemas;
  private final IdentityHashMap<Schema, byte[][]> names = new IdentityHashMap<>();
  private BinaryDecoder in = DecoderFactory.get().binaryDecoder(new byte[0], null);

  /** Scans the key or the value of the tape's record, as {@code where} says. */
  public AvroScanner(Tape tape, int where, IntFunction<Schema> schemas) {
    this.tape = tape;
    this.where = where;
    this.schemas = schemas;
  }

  public boolean isFramed() {
    byte[] data = tape.source(where);
    return data.length >= FRAME && data[0] == 0;
  }

  /**
   * Returns the token of the whole datum.
   *
   * @throws BadValue if it does not follow its schema, or is past the tape's limits
   */
  public int scan() {
    if (!isFramed()) {
      throw new BadValue("not Avro: it does not begin with a zero byte and a schema's id");
    }
    byte[] data = tape.source(where);
    int id = Integer.reverseBytes(Bytes.getInt(data, 1));
    Schema schema = schemas.apply(id);
    in = DecoderFactory.get().binaryDecoder(data, FRAME, data.length - FRAME, in);
    int root = tape.size();
    try {
      value(schema, 0);
      if (!in.isEnd()) {
        throw new IOException("bytes are left over");
      }
    } catch (IOException | AvroRuntimeException | UnsupportedOperationException e) {
      throw new BadValue(
          "not Avro of schema %d: %s"
              .formatted(id, e instanceof EOFException ? "it ends too soon" : e.getMessage()));
    }
    return root;
  }

  private void value(Schema schema, int depth) throws IOException {
    int token = tape.size();
    switch (schema.getType()) {
      case NULL -> tape.add(Tape.NULL, 0, 0);
      case BOOLEAN -> tape.addNumber(Tape.BOOLEAN, 0, 0, in.readBoolean() ? 1 : 0);
      case INT -> tape.addLong(in.readInt());
      case LONG -> tape.addLong(in.readLong());
      case FLOAT -> tape.addNumber(Tape.DOUBLE, 0, 0, Double.doubleToRawLongBits(in.readFloat()));
      case DOUBLE -> tape.addNumber(Tape.DOUBLE, 0, 0, Double.doubleToRawLongBits(in.readDouble()));
      case STRING -> bytes(Tape.TEXT, in.readLong());
      case BYTES -> bytes(Tape.BYTES, in.readLong());
      case FIXED -> bytes(Tape.BYTES, schema.getFixedSize());
      case ENUM -> tape.addText(namesIn(schema)[index(schema.getEnumSymbols())]);
      case UNION -> value(schema.getTypes().get(index(schema.getTypes())), depth);
      case RECORD -> record(schema, depth);
      case ARRAY -> array(schema.getElementType(), depth);
      case MAP -> map(schema.getValueType(), depth);
    }
    LogicalType logical = schema.getLogicalType();
    if (logical != null) {
      interpret(token, logical);
    }
  }

  private void interpret(int token, LogicalType logical) {
    switch (logical.getName()) {
      case "date" -> tape.makeTime(token, EpochUnit.DAYS);
      case "timestamp-millis", "local-timestamp-millis" -> tape.makeTime(token, EpochUnit.MILLIS);
      case "timestamp-micros", "local-timestamp-micros" -> tape.makeTime(token, EpochUnit.MICROS);
      case "timestamp-nanos", "local-timestamp-nanos" -> tape.makeTime(token, EpochUnit.NANOS);
      case "decimal" ->
          tape.makeDecimal(token, tape.copy(token), ((LogicalTypes.Decimal) logical).getScale());
      case "uuid" -> {
        if (tape.kind(token) == Tape.BYTES) {
          ByteBuffer halves = ByteBuffer.wrap(tape.copy(token));
          tape.replace(
              token,
              Tape.TEXT,
              new UUID(halves.getLong(), halves.getLong()).toString().getBytes(US_ASCII));
        }
      }
      default -> {}
    }
  }

  /** Points at the bytes where they are, so a length that lies allocates nothing. */
  private void bytes(int kind, long length) throws IOException {
    int left = in.inputStream().available();
    if (length < 0 || length > left) {
      throw new EOFException();
    }
    int from = tape.source(where).length - left;
    tape.add(kind | where, from, from + (int) length);
    in.skipFixed((int) length);
  }

  private int index(List<?> choices) throws IOException {
    int index = in.readInt();
    if (index < 0 || index >= choices.size()) {
      throw new IOException("a union or an enum has no member " + index);
    }
    return index;
  }

  private void record(Schema schema, int depth) throws IOException {
    int token = tape.open(Tape.OBJECT, 0, depth);
    byte[][] fieldNames = namesIn(schema);
    for (int i = 0; i < fieldNames.length; i++) {
      tape.addText(fieldNames[i]);
      value(schema.getFields().get(i).schema(), depth + 1);
    }
    tape.close(token, 0, fieldNames.length);
  }

  private void array(Schema element, int depth) throws IOException {
    int token = tape.open(Tape.ARRAY, 0, depth);
    int count = 0;
    for (long block = in.readArrayStart(); block > 0; block = in.arrayNext()) {
      for (long left = block; left > 0; left--, count++) {
        value(element, depth + 1);
      }
    }
    tape.close(token, 0, count);
  }

  private void map(Schema values, int depth) throws IOException {
    int token = tape.open(Tape.OBJECT, 0, depth);
    int count = 0;
    for (long block = in.readMapStart(); block > 0; block = in.mapNext()) {
      for (long left = block; left > 0; left--, count++) {
        bytes(Tape.TEXT, in.readLong());
        value(values, depth + 1);
      }
    }
    tape.close(token, 0, count);
  }

  /** An enum's symbols, or the names of a record's fields. */
  private byte[][] namesIn(Schema named) {
    return names.computeIfAbsent(
        named,
        schema ->
            (schema.getType() == Schema.Type.ENUM
                    ? schema.getEnumSymbols().stream()
                    : schema.getFields().stream().map(Schema.Field::name))
                .map(name -> name.getBytes(UTF_8))
                .toArray(byte[][]::new));
  }
}
