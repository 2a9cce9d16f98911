package io.millrace.connectors.kafka.decode;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Streams;
import io.millrace.connectors.kafka.feed.Format;
import io.millrace.connectors.kafka.server.KafkaServer;
import io.millrace.connectors.kafka.server.SchemaRegistry;
import java.nio.ByteBuffer;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/**
 * The decimals that the schemas of some records state. Their values alone do not tell: 5.00 looks
 * like an integer, and a NULL like nothing.
 */
public final class StatedDecimals {

  private static final int MOST_DIGITS = 76;

  private final Set<Schema> avro = new HashSet<>();
  private final Set<JsonNode> connect = new HashSet<>();

  /** What a schema allows at one place. */
  private sealed interface Stated {}

  /** A decimal. It has no scale if each value brings its own, and no precision if none is given. */
  private record Digits(@Nullable Integer precision, @Nullable Integer scale) implements Stated {}

  private record Other() implements Stated {}

  /** Takes values in which {@link RowObjects} finds a row. One without a schema states nothing. */
  public StatedDecimals(KafkaServer server, Format format, String table, List<byte[]> values) {
    if (format == Format.AVRO) {
      SchemaRegistry registry = SchemaRegistry.of(server, table);
      values.forEach(value -> add(registry.schema(ByteBuffer.wrap(value).getInt(1))));
    } else if (format == Format.DEBEZIUM_JSON) {
      values.forEach(value -> connect.add(ConnectEnvelope.schemaOf(value)));
    }
  }

  void add(Schema schema) {
    avro.add(schema);
  }

  /**
   * The type that holds exactly every value at a path in the row, or every element if that is an
   * array. It is empty unless a schema states a decimal there.
   */
  public Optional<String> typeAt(List<String> path) {
    List<String> inEvent = Stream.concat(Stream.of("after"), path.stream()).toList();
    List<Stated> all =
        Stream.concat(
                avro.stream().flatMap(schema -> at(schema, path)),
                connect.stream().flatMap(schema -> at(schema, inEvent)))
            .toList();
    return all.stream().anyMatch(Digits.class::isInstance)
        ? Optional.of(holding(all))
        : Optional.empty();
  }

  private static String holding(List<Stated> all) {
    long whole = 0;
    long fraction = 0;
    boolean unbounded = false;
    for (Stated stated : all) {
      if (!(stated instanceof Digits digits) || digits.scale() == null) {
        return "String";
      }
      fraction = Math.max(fraction, digits.scale());
      if (digits.precision() == null) {
        unbounded = true;
      } else {
        whole = Math.max(whole, (long) digits.precision() - digits.scale());
      }
    }
    return whole + fraction > MOST_DIGITS
        ? "String"
        : "Decimal(%s, %s)".formatted(unbounded ? MOST_DIGITS : whole + fraction, fraction);
  }

  private static Stream<Stated> at(Schema schema, List<String> path) {
    if (schema.isUnion()) {
      return schema.getTypes().stream().flatMap(branch -> at(branch, path));
    } else if (schema.getType() == Schema.Type.NULL) {
      return Stream.empty();
    } else if (schema.getType() == Schema.Type.ARRAY) {
      return at(schema.getElementType(), path);
    } else if (!path.isEmpty()) {
      List<String> rest = path.subList(1, path.size());
      return switch (schema.getType()) {
        case MAP -> at(schema.getValueType(), rest);
        case RECORD ->
            Stream.ofNullable(schema.getField(path.get(0)))
                .flatMap(field -> at(field.schema(), rest));
        default -> Stream.empty();
      };
    }
    return Stream.of(
        schema.getLogicalType() instanceof LogicalTypes.Decimal decimal
            ? new Digits(decimal.getPrecision(), decimal.getScale())
            : new Other());
  }

  private static Stream<Stated> at(JsonNode type, List<String> path) {
    if (!path.isEmpty()) {
      return Streams.stream(type.path("fields"))
          .filter(field -> field.path("field").asText().equals(path.get(0)))
          .flatMap(field -> at(field, path.subList(1, path.size())));
    } else if (type.has("items")) {
      return at(type.path("items"), path);
    }
    int precision = type.path("parameters").path("connect.decimal.precision").asInt();
    return Stream.of(
        switch (type.path("name").asText()) {
          case ConnectEnvelope.DECIMAL ->
              new Digits(precision > 0 ? precision : null, ConnectEnvelope.scaleOf(type));
          case ConnectEnvelope.VARIABLE_DECIMAL -> new Digits(null, null);
          default -> new Other();
        });
  }
}
