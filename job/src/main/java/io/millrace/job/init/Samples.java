package io.millrace.job.init;

import static java.util.stream.Collectors.joining;

import io.millrace.connectors.kafka.decode.StatedDecimals;
import io.millrace.connectors.kafka.feed.Format;
import io.millrace.connectors.row.type.BadValue;
import io.millrace.connectors.row.type.Bytes;
import io.millrace.connectors.row.type.ColumnType;
import io.millrace.connectors.row.type.ColumnTypes;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The values that a sample of records had at one place, and the column that would hold them. */
final class Samples {
  /** An object with more names than these is taken to have data for names, and is kept as JSON. */
  private static final int MOST_MEMBERS = 200;

  private static final int DEEPEST = 4;

  /** What an element of a Tuple may be called. */
  private static final Pattern MEMBER = Pattern.compile("(?!null$)[A-Za-z_]\\w*");

  private static final Pattern TIME_NAME =
      Pattern.compile(
          "(?i:(.*_)?(at|ts|time|timestamp|date)(_?ms)?)|.*[a-z](At|Ts|Time|Timestamp|Date)");
  private static final String TIME = "DateTime64(6, 'UTC')";

  private final List<String> path;
  private final List<Object> values;
  private final StatedDecimals decimals;
  private final Format format;

  Samples(List<String> path, Stream<?> values, StatedDecimals decimals, Format format) {
    this.format = format;
    this.decimals = decimals;
    this.path = path;
    this.values = values.filter(Objects::nonNull).<Object>map(value -> value).toList();
  }

  List<String> path() {
    return path;
  }

  /** The places that become columns: an object's members each have their own. */
  List<Samples> leaves() {
    if (!all(Map.class::isInstance) || path.size() >= DEEPEST) {
      return List.of(this);
    }
    List<String> members = members();
    if (!path.isEmpty() && (members.isEmpty() || members.size() > MOST_MEMBERS)) {
      return List.of(this);
    }
    return members.stream()
        .filter(member -> !member.isBlank() && member.equals(member.strip()))
        .limit(MOST_MEMBERS * 5)
        .flatMap(member -> member(member).leaves().stream())
        .toList();
  }

  private List<String> members() {
    return objects()
        .flatMap(object -> object.keySet().stream())
        .map(String::valueOf)
        .distinct()
        .toList();
  }

  private Stream<Map<?, ?>> objects() {
    return values.stream().map(object -> (Map<?, ?>) object);
  }

  private Samples member(String name) {
    return below(name, objects().map(object -> object.get(name)));
  }

  private Samples below(String name, Stream<?> found) {
    return new Samples(
        Stream.concat(path.stream(), Stream.of(name)).toList(), found, decimals, format);
  }

  private List<?> elements() {
    return values.stream().flatMap(list -> ((List<?>) list).stream()).toList();
  }

  private boolean all(Predicate<Object> test) {
    return !values.isEmpty() && values.stream().allMatch(test);
  }

  /** Whether each of so many records has a value. */
  boolean isAlwaysSet(int records) {
    return values.size() == records;
  }

  boolean isUnique() {
    return Set.copyOf(values).size() == values.size();
  }

  /** A column that records may leave out, unless it is {@code required}. An array is then empty. */
  ColumnEntry column(String name, Predicate<Samples> required) {
    if (all(List.class::isInstance)) {
      List<?> elements = elements();
      Samples element = new Samples(path, elements.stream(), decimals, format);
      return element.entry(
          name,
          type -> "Array(" + (element.isAlwaysSet(elements.size()) ? type : nullable(type)) + ")");
    }
    return entry(name, type -> required.test(this) ? type : nullable(type));
  }

  private static String nullable(String type) {
    return type.matches("(Array|Map|Tuple)\\(.*") ? type : "Nullable(" + type + ")";
  }

  private ColumnEntry entry(String name, UnaryOperator<String> wrap) {
    if (format == Format.AVRO && (all(Map.class::isInstance) || all(List.class::isInstance))) {
      // Avro has no text to keep.
      return new ColumnEntry(name, wrap.apply(nestedType())).from(path);
    }
    Optional<String> stated = decimals.typeAt(path);
    if (stated.isPresent()) {
      return new ColumnEntry(name, wrap.apply(stated.get())).from(path);
    }
    String type = type();
    String remark = null;
    if (values.isEmpty()) {
      remark = "the sample had no value to tell its type by";

    } else if (type.equals("String") && !all(String.class::isInstance)) {
      remark = "kept as its JSON";
    }
    return new ColumnEntry(name, wrap.apply(type))
        .from(path)
        .with("format", epochFormat().orElse(null))
        .remark(remark);
  }

  /** The type of what lies within a column, where any value may be missing and has no format. */
  private String nestedType() {
    if (all(List.class::isInstance)) {
      return "Array(" + new Samples(path, elements().stream(), decimals, format).nestedType() + ")";
    } else if (!all(Map.class::isInstance)) {
      return nullable(
          decimals.typeAt(path).orElseGet(() -> all(Long.class::isInstance) ? "Int64" : type()));
    }
    List<String> members = members();
    if (members.isEmpty()
        || members.size() > MOST_MEMBERS
        || !members.stream().allMatch(MEMBER.asMatchPredicate())) {
      return "Map(String, "
          + below("*", objects().flatMap(object -> object.values().stream())).nestedType()
          + ")";
    }
    return members.stream()
        .map(name -> "`" + name + "` " + member(name).nestedType())
        .collect(joining(", ", "Tuple(", ")"));
  }

  private String type() {
    if (all(Boolean.class::isInstance)) {
      return "Bool";
    } else if (all(Instant.class::isInstance)
        || epochFormat().isPresent()
        || allText("\\d{4}-\\d\\d-\\d\\d[T ]\\d.*", TIME)) {
      return TIME;
    } else if (all(Long.class::isInstance)) {
      return "Int64";
    } else if (all(Samples::fitsAFloat)) {
      return "Float64";
    } else if (allText("\\d{4}-\\d\\d-\\d\\d", "Date32")) {
      return "Date32";
    }
    return "String";
  }

  /** Whether it is a number of which a Float64 keeps every digit that was written. */
  private static boolean fitsAFloat(Object value) {
    if (value instanceof Double) {
      return true;
    } else if (!(value instanceof Number number) || Math.abs(number.doubleValue()) >= 0x1p53) {
      return false;
    }
    BigDecimal written = new BigDecimal(value.toString()).stripTrailingZeros();
    BigDecimal kept = new BigDecimal(written.doubleValue());
    return kept.round(new MathContext(written.precision(), RoundingMode.HALF_EVEN))
            .compareTo(written)
        == 0;
  }

  /** Whether all have this form, and the type takes them. */
  private boolean allText(String form, String type) {
    ColumnType reader = ColumnTypes.parse(type);
    try {
      if (!all(value -> value instanceof String text && text.matches(form))) {
        return false;
      }
      values.forEach(value -> reader.write(new Bytes(0), value));
      return true;
    } catch (BadValue e) {
      return false;
    }
  }

  /** Whole numbers are times if their name says so, and they all fall in 2001 to 2096. */
  private Optional<String> epochFormat() {
    if (!TIME_NAME.matcher(path.get(path.size() - 1)).matches()) {
      return Optional.empty();
    }
    return Map.of(
            "epoch-seconds",
            1L,
            "epoch-millis",
            1000L,
            "epoch-micros",
            1_000_000L,
            "epoch-nanos",
            1_000_000_000L)
        .entrySet()
        .stream()
        .filter(unit ->
            all(value ->
                value instanceof Long count
                    && count / unit.getValue() >= 1_000_000_000L
                    && count / unit.getValue() < 4_000_000_000L))
        .map(Map.Entry::getKey)
        .findAny();
  }

  boolean isTime() {
    return decimals.typeAt(path).isEmpty() && type().equals(TIME);
  }
}
