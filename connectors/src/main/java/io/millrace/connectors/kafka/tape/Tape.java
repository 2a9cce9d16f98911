package io.millrace.connectors.kafka.tape;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.connectors.kafka.feed.EpochUnit;
import io.millrace.connectors.row.type.BadValue;
import io.millrace.connectors.row.type.Bytes;
import io.millrace.connectors.row.type.ColumnType;
import io.millrace.connectors.row.type.ColumnTypes;
import io.millrace.connectors.row.type.PlainNumber;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The values of one record, as tokens in reused arrays. Every format is parsed into it, so what
 * turns values into columns is written once.
 *
 * <p>A token is named by its index. It points at its text, and copies it only if it had escapes. An
 * array's elements follow it, and so do an object's members: a name, then a value.
 */
public final class Tape {
  /** The index of a value that is not there. */
  public static final int ABSENT = -1;

  public static final int DEEPEST = 64;
  public static final int MOST_TOKENS = 1_000_000;

  // Kinds of token.
  public static final int NULL = 0;
  public static final int BOOLEAN = 1;
  public static final int LONG = 2;

  /** Any other number that is written as text. */
  public static final int NUMBER = 3;

  public static final int DOUBLE = 4;

  /** A count since 1970 that its schema calls a time. */
  public static final int TIME = 5;

  public static final int TEXT = 6;
  public static final int BYTES = 7;
  public static final int ARRAY = 8;
  public static final int OBJECT = 9;

  /** Stands where the producer left a value out. Its text says why, for a dead letter. */
  public static final int WITHHELD = 10;

  // Where a token's text is.
  public static final int IN_VALUE = 0;
  public static final int IN_KEY = 1 << 8;
  public static final int IN_SCRATCH = 2 << 8;

  private static final int KIND_BITS = 0xFF;
  private static final int FROM = 1;
  private static final int TO = 2;
  private static final int NEXT = 3;
  private static final int CELLS = 4;
  private static final int FIRST_CAPACITY = 256;
  private static final int KEPT_CAPACITY = 1 << 16;
  private static final int LONGEST_DECIMAL = 400;
  private static final byte[] NOTHING = {};
  private static final ColumnType ANY_NUMBER = ColumnTypes.parse("Float64");
  private static final EpochUnit[] UNITS = EpochUnit.values();

  private int[] cells = new int[FIRST_CAPACITY * CELLS];
  private long[] numbers = new long[FIRST_CAPACITY];
  private int size;
  private byte[] value = NOTHING;
  private byte[] key = NOTHING;
  private Bytes scratch = new Bytes(0);

  /** Forgets all tokens, and turns to another record. */
  public void reset(byte @Nullable [] newKey, byte @Nullable [] newValue) {
    if (size > KEPT_CAPACITY || scratch.size() > KEPT_CAPACITY) {
      cells = new int[FIRST_CAPACITY * CELLS];
      numbers = new long[FIRST_CAPACITY];
      scratch = new Bytes(0);
    }
    key = newKey == null ? NOTHING : newKey;
    value = newValue == null ? NOTHING : newValue;
    size = 0;
    scratch.truncate(0);
  }

  public byte[] source(int where) {
    return where == IN_VALUE ? value : where == IN_KEY ? key : scratch.array();
  }

  Bytes scratch() {
    return scratch;
  }

  /** Adds a token, whose {@code kind} is or-ed with where its text is. */
  public int add(int kind, int from, int to) {
    int token = size;
    if (token == numbers.length) {
      grow();
    }
    size = token + 1;
    cells[token * CELLS + NEXT] = token + 1;
    set(token, kind, from, to);
    return token;
  }

  private void set(int token, int kind, int from, int to) {
    int cell = token * CELLS;
    cells[cell] = kind;
    cells[cell + FROM] = from;
    cells[cell + TO] = to;
  }

  private void grow() {
    if (size >= MOST_TOKENS) {
      throw new BadValue("the record has more than " + MOST_TOKENS + " names and values");
    }
    numbers = Arrays.copyOf(numbers, Math.min(MOST_TOKENS, size * 2));
    cells = Arrays.copyOf(cells, numbers.length * CELLS);
  }

  public int addNumber(int kind, int from, int to, long number) {
    int token = add(kind, from, to);
    numbers[token] = number;
    return token;
  }

  public int addLong(long number) {
    return addNumber(LONG, 0, 0, number);
  }

  public int addText(byte[] text) {
    int token = add(NULL, 0, 0);
    replace(token, TEXT, text);
    return token;
  }

  /** Adds an array or an object, which {@code depth} others are around. */
  public int open(int kind, int from, int depth) {
    if (depth >= DEEPEST) {
      throw new BadValue("the record is nested more than " + DEEPEST + " deep");
    }
    return add(kind, from, from);
  }

  /** Ends an array or an object, after its elements or members. */
  public void close(int token, int to, int count) {
    cells[token * CELLS + TO] = to;
    cells[token * CELLS + NEXT] = size;
    numbers[token] = count;
  }

  public void replace(int token, int kind, byte[] text) {
    int from = scratch.size();
    scratch.put(text);
    set(token, kind | IN_SCRATCH, from, scratch.size());
  }

  /** Makes a time of a token that is a {@link #LONG}. */
  @SuppressWarnings("EnumOrdinal") // It never leaves this class.
  public void makeTime(int token, EpochUnit unit) {
    set(token, TIME, unit.ordinal(), unit.ordinal());
  }

  /** Makes a token the number whose digits are in two's complement, big end first. */
  public void makeDecimal(int token, byte[] digits, long scale) {
    replace(token, NUMBER, decimal(digits, scale).toPlainString().getBytes(US_ASCII));
  }

  /** The number whose digits are in two's complement, big end first. */
  public static BigDecimal decimal(byte[] digits, long scale) {
    if (digits.length == 0 || digits.length > LONGEST_DECIMAL || scale < -1000 || scale > 1000) {
      throw new BadValue(
          "a decimal of %d bytes and scale %d cannot be read".formatted(digits.length, scale));
    }
    return new BigDecimal(new BigInteger(digits), (int) scale);
  }

  /** The index that the next token will get. */
  public int size() {
    return size;
  }

  /** A value that is {@link #ABSENT} counts as {@link #NULL}. */
  public int kind(int token) {
    return token == ABSENT ? NULL : cells[token * CELLS] & KIND_BITS;
  }

  /** The token after this one and all that is inside it. */
  public int next(int token) {
    return cells[token * CELLS + NEXT];
  }

  /** A boolean's, long's or time's value, a double's bits, or the size of an array or object. */
  public long number(int token) {
    return numbers[token];
  }

  public EpochUnit unit(int token) {
    return UNITS[from(token)];
  }

  /** The array that holds a token's text. Only a string has text in every format. */
  public byte[] bytes(int token) {
    return source(cells[token * CELLS] & ~KIND_BITS);
  }

  public int from(int token) {
    return cells[token * CELLS + FROM];
  }

  public int length(int token) {
    return cells[token * CELLS + TO] - from(token);
  }

  public boolean textEquals(int token, byte[] text) {
    int from = from(token);
    return length(token) == text.length
        && Arrays.equals(bytes(token), from, from + text.length, text, 0, text.length);
  }

  public byte[] copy(int token) {
    return Arrays.copyOfRange(bytes(token), from(token), from(token) + length(token));
  }

  public String text(int token) {
    return new String(bytes(token), from(token), length(token), UTF_8);
  }

  public byte[] base64(int token) {
    try {
      return Base64.getDecoder().decode(copy(token));
    } catch (IllegalArgumentException e) {
      throw new BadValue("a value is not base64: " + e.getMessage());
    }
  }

  /** A value as Java objects, for an expression or a message. */
  public @Nullable Object toObject(int token) {
    return switch (kind(token)) {
      case NULL -> null;
      case BOOLEAN -> number(token) != 0;
      case LONG -> number(token);
      case NUMBER -> toNumber(token);
      case DOUBLE -> Double.longBitsToDouble(number(token));
      case TIME -> unit(token).instant(number(token));
      case ARRAY -> toList(token);
      case OBJECT -> toMap(token);
      case WITHHELD -> throw new BadValue(text(token));
      default -> text(token);
    };
  }

  private Number toNumber(int token) {
    long whole = PlainNumber.scaled(bytes(token), from(token), length(token), 0);
    return whole == PlainNumber.OTHER ? ANY_NUMBER.number(text(token)) : whole;
  }

  private List<@Nullable Object> toList(int array) {
    List<@Nullable Object> elements = new ArrayList<>();
    for (int element = array + 1; element < next(array); element = next(element)) {
      elements.add(toObject(element));
    }
    return elements;
  }

  private Map<String, @Nullable Object> toMap(int object) {
    Map<String, @Nullable Object> members = new LinkedHashMap<>();
    for (int name = object + 1; name < next(object); name = next(name + 1)) {
      members.put(text(name), toObject(name + 1));
    }
    return members;
  }
}
