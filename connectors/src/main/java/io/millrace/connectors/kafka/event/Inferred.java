package io.millrace.connectors.kafka.event;

import ch.randelshofer.fastdoubleparser.JsonDoubleParser;
import io.millrace.connectors.kafka.tape.Tape;
import io.millrace.connectors.row.type.PlainNumber;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The types of fields that have no schema. */
public final class Inferred {
  static final String BOOLEAN = "Nullable(Bool)";
  static final String INTEGER = "Nullable(Int64)";
  static final String FLOAT = "Nullable(Float64)";
  static final String TEXT = "Nullable(String)";
  private static final String INTEGERS = "Array(Int64)";
  private static final String FLOATS = "Array(Float64)";
  private static final Map<String, String> ARRAYS =
      Map.of(BOOLEAN, "Array(Bool)", INTEGER, INTEGERS, FLOAT, FLOATS, TEXT, "Array(String)");

  /** A Float64 holds every integer up to this. */
  private static final long EXACT = 1L << 53;

  private Inferred() {}

  /**
   * The type for a JSON value, or null if it tells none, as an empty array does. What no other type
   * holds is kept as its text.
   */
  public static @Nullable String typeOf(Tape tape, int token) {
    return switch (tape.kind(token)) {
      case Tape.NULL -> null;
      case Tape.BOOLEAN -> BOOLEAN;
      case Tape.LONG -> INTEGER;
      case Tape.NUMBER -> ofNumber(tape, token);
      case Tape.ARRAY -> ofArray(tape, token);
      default -> TEXT;
    };
  }

  private static String ofNumber(Tape tape, int token) {
    String text = tape.text(token);
    if (text.indexOf('.') < 0 && text.indexOf('e') < 0 && text.indexOf('E') < 0) {
      long whole = PlainNumber.scaled(tape.bytes(token), tape.from(token), tape.length(token), 0);
      return whole == PlainNumber.OTHER ? TEXT : INTEGER;
    }
    return Double.isFinite(JsonDoubleParser.parseDouble(text)) ? FLOAT : TEXT;
  }

  private static @Nullable String ofArray(Tape tape, int array) {
    String common = null;
    boolean exact = true;
    for (int token = array + 1; token < tape.next(array); token = tape.next(token)) {
      String type = tape.kind(token) == Tape.ARRAY ? TEXT : typeOf(tape, token);
      if (type == null) {
        return TEXT;
      }
      exact &= isExact(tape, token);
      if (common != null && !common.equals(type)) {
        if (!Set.of(common, type).equals(Set.of(INTEGER, FLOAT))) {
          return TEXT;
        }
        type = FLOAT;
      }
      common = type;
    }
    if (FLOAT.equals(common) && !exact) {
      return TEXT;
    }
    return common == null ? null : ARRAYS.get(common);
  }

  /** Whether floats lose no digit of an integer, or of those in an array. */
  private static boolean isExact(Tape tape, int value) {
    for (int token = value; token < tape.next(value); token++) {
      int kind = tape.kind(token);
      if ((kind == Tape.LONG && Math.abs(tape.number(token)) > EXACT)
          || (kind == Tape.NUMBER && ofNumber(tape, token).equals(INTEGER))) {
        return false;
      }
    }
    return true;
  }

  /** Whether a column holds a value, which is not null, with nothing lost. */
  public static boolean holds(String column, Tape tape, int token) {
    String type = typeOf(tape, token);
    if (type == null) {
      return column.startsWith("Array(");
    }
    return column.equals(type) || (widens(column, type) && isExact(tape, token));
  }

  /** Whether a column of floats stands in for one of integers. */
  static boolean widens(String column, String type) {
    return (column.equals(FLOAT) && type.equals(INTEGER))
        || (column.equals(FLOATS) && type.equals(INTEGERS));
  }
}
