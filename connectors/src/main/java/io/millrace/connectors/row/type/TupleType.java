package io.millrace.connectors.row.type;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Tuple(T1, T2, …): the elements end to end. NULL is stored as NULL in each element. */
public final class TupleType extends ColumnType {
  private static final Pattern NAMED =
      Pattern.compile("(?:([A-Za-z_]\\w*+)\\s+|`([^`\\\\]+)`\\s*)([A-Za-z].*)", Pattern.DOTALL);

  private final List<String> names;
  private final List<ColumnType> elements;

  TupleType(List<String> names, List<ColumnType> elements) {
    super(
        IntStream.range(0, elements.size())
            .mapToObj(i -> (names.isEmpty() ? "" : "`" + names.get(i) + "` ") + elements.get(i))
            .collect(joining(", ", "Tuple(", ")")));
    this.names = List.copyOf(names);
    this.elements = List.copyOf(elements);
  }

  static TupleType of(TypeName name) {
    List<String> names = new ArrayList<>();
    List<ColumnType> elements = new ArrayList<>();
    for (String argument : name.taking(1, 10_000).arguments()) {
      Matcher named = NAMED.matcher(argument);
      if (named.matches()) {
        names.add(named.group(named.group(1) == null ? 2 : 1));
      }
      elements.add(ColumnTypes.parse(named.matches() ? named.group(3) : argument));
    }
    if (!names.isEmpty() && Set.copyOf(names).size() < elements.size()) {
      throw new IllegalArgumentException("give each element of a Tuple a name of its own, or none");
    }
    if (names.contains("null")) {
      throw new IllegalArgumentException("an element of a Tuple cannot be named null");
    }
    return new TupleType(names, elements);
  }

  /** Empty if the elements have no names. */
  public List<String> names() {
    return names;
  }

  public List<ColumnType> elements() {
    return elements;
  }

  @Override
  public int skip(byte[] row, int at) {
    int next = at;
    for (int i = 0; i < elements.size(); i++) {
      next = elements.get(i).skip(row, next);
    }
    return next;
  }

  /** Reads a Map if the elements have names, or else a List. */
  @Override
  public Object read(byte[] row, int at) {
    List<@Nullable Object> values = new ArrayList<>();
    int next = at;
    for (ColumnType element : elements) {
      values.add(element.read(row, next));
      next = element.skip(row, next);
    }
    Map<String, @Nullable Object> byName = new LinkedHashMap<>();
    for (int i = 0; i < names.size(); i++) {
      byName.put(names.get(i), values.get(i));
    }
    return names.isEmpty() ? values : byName;
  }

  @Override
  public void writeBlank(Bytes out) {
    elements.forEach(element -> element.writeBlank(out));
  }

  @Override
  public void writeNull(Bytes out) {
    elements.forEach(element -> element.writeNull(out));
  }

  @Override
  void writeList(Bytes out, List<?> values) {
    if (values.size() != elements.size()) {
      throw BadValue.of(values, this);
    }
    for (int i = 0; i < values.size(); i++) {
      elements.get(i).write(out, values.get(i));
    }
  }

  @Override
  void writeMap(Bytes out, Map<?, ?> values) {
    if (names.isEmpty()) {
      throw BadValue.of(values, this);
    }
    writeList(out, names.stream().map(values::get).toList());
  }

  @Override
  public ColumnVector newVector() {
    List<ColumnVector> vectors = elements.stream().map(ColumnType::newVector).toList();
    return new ColumnVector() {
      @Override
      public void append(byte[] rows, int[] cursors, byte[] absent, int count) {
        for (ColumnVector vector : vectors) {
          vector.append(rows, cursors, absent, count);
        }
      }

      @Override
      public void drainTo(Bytes block) {
        vectors.forEach(vector -> vector.drainTo(block));
      }
    };
  }
}
