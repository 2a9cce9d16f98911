package io.millrace.job.init;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A field of a Pinot schema, with its transform, as a column. */
final class PinotField {
  private static final String NAME = "\\s*\"?([\\w.]+)\"?\\s*";
  private static final String TEXT = "\\s*'((?:[^']|'')*+)'\\s*";
  private static final Pattern RENAME = Pattern.compile(NAME);
  private static final Pattern FROM_DATE_TIME =
      Pattern.compile(
          "(?i)\\s*from_?DateTime\\(" + NAME + "," + TEXT + "(?:," + TEXT + ")?\\)\\s*");
  private static final Pattern FROM_EPOCH =
      Pattern.compile("(?i)\\s*fromEpoch(Seconds|Days)\\(" + NAME + "\\)\\s*");
  private static final Pattern JSON_FORMAT =
      Pattern.compile("(?i)\\s*json_?Format\\(" + NAME + "\\)\\s*");
  private static final Pattern JSON_PATH =
      Pattern.compile(
          "(?i)\\s*json_?Path(?:String|Long|Double|Array)?\\("
              + NAME
              + ",\\s*'\\$((?:\\.\\w+){1,32})'\\s*(?:,\\s*'?([^']*)'?\\s*)?\\)\\s*");

  private static final Map<String, String> TYPES =
      Map.of(
          "INT",
          "Int32",
          "LONG",
          "Int64",
          "FLOAT",
          "Float32",
          "DOUBLE",
          "Float64",
          "BOOLEAN",
          "Bool",
          "STRING",
          "String",
          "JSON",
          "String",
          "BYTES",
          "String",
          "BIG_DECIMAL",
          "String");

  private static final Map<String, Duration> UNITS =
      Map.of(
          "NANOSECONDS",
          Duration.ofNanos(1),
          "MICROSECONDS",
          Duration.ofNanos(1000),
          "MILLISECONDS",
          Duration.ofMillis(1),
          "SECONDS",
          Duration.ofSeconds(1),
          "MINUTES",
          Duration.ofMinutes(1),
          "HOURS",
          Duration.ofHours(1),
          "DAYS",
          Duration.ofDays(1));

  private final JsonNode spec;
  private final String name;
  private final Consumer<String> lost;
  private String type;
  private List<String> path;
  private @Nullable String format;
  private @Nullable String zone;
  private @Nullable String fallback;

  /** What one step of the field's number is, if it is a time. */
  private Duration unit = Duration.ofMillis(1);

  /** What cannot be carried over is told to {@code lost}. */
  PinotField(JsonNode spec, Consumer<String> lost) {
    this.spec = spec;
    this.name = spec.path("name").asText();
    this.lost = what -> lost.accept("column " + name + ": " + what);
    this.path = List.of(name);
    this.fallback =
        spec.path("defaultNullValue").isValueNode() && !spec.path("defaultNullValue").isNull()
            ? spec.path("defaultNullValue").asText()
            : null;
    String dataType = spec.path("dataType").asText().toUpperCase(Locale.ROOT);
    this.type = TYPES.getOrDefault(dataType, "String");
    if (dataType.equals("TIMESTAMP") || spec.has("format")) {
      time(spec.path("format").asText("TIMESTAMP"));
    } else if (dataType.equals("BIG_DECIMAL")
        || dataType.equals("BYTES")
        || !TYPES.containsKey(dataType)) {
      this.lost.accept("the type " + dataType + ". It is stored as the text that the record has");
    }
  }

  static Optional<Duration> unit(String name) {
    return Optional.ofNullable(UNITS.get(name.toUpperCase(Locale.ROOT)));
  }

  String name() {
    return name;
  }

  Duration unit() {
    return unit;
  }

  boolean isTime() {
    return format != null;
  }

  boolean isArray() {
    return !spec.path("singleValueField").asBoolean(true);
  }

  /** Reads {@code 1:SECONDS:EPOCH}, {@code EPOCH|SECONDS|1}, or either form with a pattern. */
  private void time(String declared) {
    Matcher simple =
        Pattern.compile(
                "(?:\\d+:\\w+:SIMPLE_DATE_FORMAT:|SIMPLE_DATE_FORMAT\\|)(.+?)(?: tz\\((.*)\\)|\\|(.*))?")
            .matcher(declared);
    Matcher epoch =
        Pattern.compile("1:(\\w+):(?:EPOCH|TIMESTAMP)|EPOCH\\|(\\w+)(?:\\|1)?|EPOCH|TIMESTAMP")
            .matcher(declared);
    if (simple.matches()) {
      pattern(simple.group(1), simple.group(2) != null ? simple.group(2) : simple.group(3));
    } else if (!epoch.matches()
        || !epoch(
            Stream.of(epoch.group(1), epoch.group(2), "MILLISECONDS")
                .filter(Objects::nonNull)
                .findFirst()
                .orElseThrow())) {
      lost.accept(
          "the time format " + declared + ". It is stored as the record has it, and not as a time");
    }
  }

  /** Tells whether a column can count in this unit. */
  private boolean epoch(String unitName) {
    String upper = unitName.toUpperCase(Locale.ROOT);
    if (!upper.matches("(NANO|MICRO|MILLI)?SECONDS|DAYS")) {
      return false;
    }
    unit = requireNonNull(UNITS.get(upper));
    format = "epoch-" + upper.replaceFirst("(?<=.)SECONDS", "S").toLowerCase(Locale.ROOT);
    return true;
  }

  private void pattern(String joda, @Nullable String given) {
    try {
      format = Joda.toJava(joda);
      zone = given;
    } catch (IllegalArgumentException e) {
      lost.accept(
          "the pattern %s, as %s. The field is stored as text".formatted(joda, e.getMessage()));
      format = null;
      type = "String";
    }
  }

  void transform(String function) {
    Matcher call =
        Stream.of(FROM_DATE_TIME, FROM_EPOCH, JSON_PATH, JSON_FORMAT)
            .map(form -> form.matcher(function))
            .filter(Matcher::matches)
            .findFirst()
            .orElseGet(() -> RENAME.matcher(function));
    if (call.pattern().equals(FROM_DATE_TIME)) {
      path = List.of(call.group(1));
      pattern(call.group(2).replace("''", "'"), call.group(3));
    } else if (call.pattern().equals(FROM_EPOCH)) {
      path = List.of(call.group(2));
      format = "epoch-" + call.group(1).toLowerCase(Locale.ROOT);
    } else if (call.pattern().equals(JSON_PATH)) {
      path = List.of((call.group(1) + call.group(2)).split("\\.", -1));
      fallback = call.group(3) != null ? call.group(3) : fallback;
    } else if (call.matches()) {
      path = List.of(call.group(1));
    } else {
      lost.accept(
          "the transform "
              + function
              + ". Write it as an `expr`; until then the column reads a field of its own name");
    }
  }

  /**
   * A column that may be left out is Nullable, where Pinot would store a stand-in such as
   * -2147483648.
   */
  ColumnEntry column(Set<String> required) {
    String scalar =
        !isTime()
            ? type
            : "DateTime64(%d, '%s')"
                .formatted(
                    unit.toNanos() == 1 ? 9 : unit.toNanos() == 1000 ? 6 : 3,
                    zone == null ? "UTC" : zone);
    String usable = isArray() || isTime() ? null : fallback;
    if (fallback != null && usable == null) {
      lost.accept("the default " + fallback);
    }
    boolean isSet = usable != null || required.contains(name) || spec.path("notNull").asBoolean();
    return new ColumnEntry(
            name, isArray() ? "Array(" + scalar + ")" : isSet ? scalar : "Nullable(" + scalar + ")")
        .from(path)
        .with("format", format)
        .with("default", usable);
  }

  /** Has the column be NULL where a record lacks it, which a partial upsert reads as "keep". */
  void dropDefault() {
    fallback = null;
  }

  void defaultTo(String value) {
    fallback = fallback == null ? value : fallback;
  }
}
