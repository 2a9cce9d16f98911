package io.millrace.connectors.row.type;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.HashSet;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Enum8 and Enum16. It takes a label, or a label's number. */
final class EnumType extends FixedWidthType {
  private static final Pattern MEMBER =
      Pattern.compile("'((?:[^'\\\\]|\\\\['\\\\]|'')*+)'(?:\\s*=\\s*([-+]?[0-9]{1,9}))?");
  private static final Pattern ESCAPE = Pattern.compile("['\\\\](.)");

  private final NavigableMap<Long, String> labels;
  private final byte[][] sortedLabels;
  private final long[] sortedNumbers;

  private EnumType(int bits, NavigableMap<Long, String> labels) {
    super(spell(bits, labels), bits / 8);
    if (!fits(bits, labels)) {
      throw new IllegalArgumentException("the numbers of an Enum" + bits + " must fit Int" + bits);
    }
    this.labels = labels;
    Map<byte[], Long> numbers = new TreeMap<>(Arrays::compare);
    labels.forEach((number, label) -> numbers.put(label.getBytes(UTF_8), number));
    sortedLabels = numbers.keySet().toArray(byte[][]::new);
    sortedNumbers = numbers.values().stream().mapToLong(Long::longValue).toArray();
  }

  static EnumType of(int bits, TypeName name) {
    return new EnumType(bits, members(name));
  }

  static EnumType narrowest(TypeName name) {
    NavigableMap<Long, String> labels = members(name);
    return new EnumType(fits(8, labels) ? 8 : 16, labels);
  }

  private static boolean fits(int bits, NavigableMap<Long, String> labels) {
    return labels.firstKey() >= -(1L << (bits - 1)) && labels.lastKey() < 1L << (bits - 1);
  }

  private static NavigableMap<Long, String> members(TypeName name) {
    NavigableMap<Long, String> labels = new TreeMap<>();
    Set<String> seen = new HashSet<>();
    int numbered = 0;
    for (String argument : name.taking(1, 1 << 16).arguments()) {
      Matcher member = MEMBER.matcher(argument);
      if (!member.matches()) {
        throw new IllegalArgumentException(
            "an Enum's members are written 'label' = 1, and not " + argument);
      }
      long number = labels.size() + 1L;
      if (member.group(2) != null) {
        number = Long.parseLong(member.group(2));
        numbered++;
      }
      String label = ESCAPE.matcher(member.group(1)).replaceAll("$1");
      if (!seen.add(label) || labels.put(number, label) != null) {
        throw new IllegalArgumentException(argument + " repeats a label or a number of the Enum");
      }
    }
    if (numbered > 0 && numbered < labels.size()) {
      throw new IllegalArgumentException("give every label of an Enum a number, or none");
    }
    return labels;
  }

  private static String spell(int bits, Map<Long, String> labels) {
    StringJoiner name = new StringJoiner(", ", "Enum" + bits + "(", ")");
    labels.forEach((number, label) ->
        name.add("'" + label.replace("\\", "\\\\").replace("'", "\\'") + "' = " + number));
    return name.toString();
  }

  @Override
  public Object read(byte[] row, int at) {
    long number = width == 1 ? row[at] : Bytes.getShort(row, at);
    return requireNonNull(labels.get(number));
  }

  /** Zero need not be a member, and ClickHouse cannot print a number that is not. */
  @Override
  public void writeBlank(Bytes out) {
    out.putSized(labels.firstKey(), width);
  }

  @Override
  public void writeLong(Bytes out, long value) {
    if (!labels.containsKey(value)) {
      throw BadValue.of(value, this);
    }
    out.putSized(value, width);
  }

  @Override
  public void writeText(Bytes out, byte[] text, int from, int length) {
    int low = 0;
    int high = sortedLabels.length;
    while (low < high) {
      int middle = (low + high) >>> 1;
      byte[] label = sortedLabels[middle];
      int order = Arrays.compare(label, 0, label.length, text, from, from + length);
      if (order == 0) {
        out.putSized(sortedNumbers[middle], width);
        return;
      } else if (order < 0) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    throw BadValue.of(new String(text, from, length, UTF_8), this);
  }
}
