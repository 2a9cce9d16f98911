package io.millrace.connectors.kafka.feed;

import io.millrace.connectors.row.type.ArrayType;
import io.millrace.connectors.row.type.ColumnType;
import io.millrace.connectors.row.type.DecimalType;
import io.millrace.connectors.row.type.MapType;
import io.millrace.connectors.row.type.Names;
import io.millrace.connectors.row.type.StringType;
import io.millrace.connectors.row.type.TimeType;
import io.millrace.connectors.row.type.TupleType;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How a field's value is written, where its column's type leaves that open. */
public sealed interface ValueFormat {
  ValueFormat PLAIN = new Plain();

  /** As the type reads it: a time is ISO-8601. */
  record Plain() implements ValueFormat {}

  /** A time as a number. */
  record Epoch(EpochUnit unit) implements ValueFormat {}

  /** A time in a pattern of {@link DateTimeFormatter}. */
  record Patterned(DateTimeFormatter pattern) implements ValueFormat {}

  /** A string's bytes, or a decimal's digits as Kafka Connect writes them. */
  record Base64Text() implements ValueFormat {}

  /** Reads a column's {@code format}, which applies to each value within it that it suits. */
  static ValueFormat parse(@Nullable String text, ColumnType type) {
    if (text == null || text.equals("iso-8601")) {
      return PLAIN;
    }
    if (text.equals("base64")) {
      expect(
          text,
          type,
          "String or Decimal",
          it -> it instanceof StringType || it instanceof DecimalType);
      return new Base64Text();
    }
    expect(text, type, "date or time", it -> it instanceof TimeType);
    for (EpochUnit unit : EpochUnit.values()) {
      if (unit.spelling().equals(text)) {
        return new Epoch(unit);
      }
    }
    return new Patterned(pattern(text));
  }

  private static void expect(
      String text, ColumnType type, String needed, Predicate<ColumnType> suits) {
    if (leaves(type).noneMatch(suits)) {
      throw new IllegalArgumentException(
          "format: %s is for a %s, and the type is %s. Remove it, or change the type."
              .formatted(text, needed, type));
    }
  }

  private static Stream<ColumnType> leaves(ColumnType type) {
    if (type instanceof ArrayType array) {
      return leaves(array.element());
    } else if (type instanceof MapType map) {
      return leaves(map.value());
    } else if (type instanceof TupleType tuple) {
      return tuple.elements().stream().flatMap(ValueFormat::leaves);
    }
    return Stream.of(type.notNull());
  }

  private static DateTimeFormatter pattern(String text) {
    if (text.startsWith("epoch")) {
      throw new IllegalArgumentException(
          "there is no format \"%s\". %s"
              .formatted(
                  text,
                  Names.suggest(
                      text, Stream.of(EpochUnit.values()).map(EpochUnit::spelling).toList())));
    }
    String advice =
        "Write a pattern of Java's DateTimeFormatter, such as yyyy-MM-dd HH:mm:ss, or epoch-millis.";
    try {
      DateTimeFormatter pattern =
          new DateTimeFormatterBuilder()
              .parseCaseInsensitive()
              .appendPattern(text)
              .parseDefaulting(ChronoField.ERA, 1)
              .toFormatter(Locale.ENGLISH)
              .withResolverStyle(ResolverStyle.STRICT);
      TemporalAccessor trial =
          pattern.parse(
              pattern.format(Instant.ofEpochSecond(1_000_000_000).atZone(ZoneId.of("UTC"))));
      boolean halfTime =
          trial.query(TemporalQueries.localTime()) == null
              && Stream.of(ChronoField.values())
                  .anyMatch(field -> field.isTimeBased() && trial.isSupported(field));
      if (trial.query(TemporalQueries.localDate()) != null && !halfTime) {
        return pattern;
      }
    } catch (IllegalArgumentException | DateTimeException e) {
      throw new IllegalArgumentException(
          "format \"%s\": %s. %s".formatted(text, e.getMessage(), advice), e);
    }
    throw new IllegalArgumentException(
        "format \"%s\" leaves the day or the hour open. %s".formatted(text, advice));
  }
}
