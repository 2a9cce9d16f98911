package io.millrace.connectors.kafka.tape;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Utf8;
import io.millrace.connectors.row.type.BadValue;
import io.millrace.connectors.row.type.Bytes;
import java.util.HexFormat;

/**
 * Puts one JSON text (RFC 8259, in UTF-8) on a tape. It checks every byte, whether or not a column
 * will read it. Each method takes the place of its first byte, and returns the place after its
 * last.
 */
public final class JsonScanner {
  private static final long ONES = 0x0101_0101_0101_0101L;
  private static final int SAFE_DIGITS = 18;
  private static final byte[] TRUE = "true".getBytes(US_ASCII);
  private static final byte[] FALSE = "false".getBytes(US_ASCII);
  private static final byte[] NULL = "null".getBytes(US_ASCII);

  private final Tape tape;
  private final int where;

  /** Scans the key or the value of the tape's record, as {@code where} says. */
  public JsonScanner(Tape tape, int where) {
    this.tape = tape;
    this.where = where;
  }

  /**
   * Returns the token of the whole text.
   *
   * @throws BadValue if it is not JSON, or is past the tape's limits
   */
  public int scan() {
    byte[] json = tape.source(where);
    int root = tape.size();
    int end = space(json, value(json, space(json, 0), 0));
    if (end < json.length) {
      throw malformed(json, end, "the end");
    }
    return root;
  }

  private int value(byte[] json, int at, int depth) {
    return switch (peek(json, at)) {
      case '"' -> string(json, at);
      case '{' -> object(json, at, depth);
      case '[' -> array(json, at, depth);
      case 't' -> word(json, at, TRUE, Tape.BOOLEAN, 1);
      case 'f' -> word(json, at, FALSE, Tape.BOOLEAN, 0);
      case 'n' -> word(json, at, NULL, Tape.NULL, 0);
      default -> number(json, at);
    };
  }

  private int object(byte[] json, int from, int depth) {
    int token = tape.open(Tape.OBJECT | where, from, depth);
    int count = 0;
    int at = space(json, from + 1);
    while (peek(json, at) != '}') {
      if (count++ > 0) {
        at = after(json, at, ',', "a comma or }");
      }
      if (peek(json, at) != '"') {
        throw malformed(json, at, "a name in double quotes");
      }
      at = after(json, space(json, string(json, at)), ':', "a colon");
      at = space(json, peek(json, at) == '"' ? string(json, at) : value(json, at, depth + 1));
    }
    tape.close(token, at + 1, count);
    return at + 1;
  }

  private int array(byte[] json, int from, int depth) {
    int token = tape.open(Tape.ARRAY | where, from, depth);
    int count = 0;
    int at = space(json, from + 1);
    while (peek(json, at) != ']') {
      if (count++ > 0) {
        at = after(json, at, ',', "a comma or ]");
      }
      at = space(json, value(json, at, depth + 1));
    }
    tape.close(token, at + 1, count);
    return at + 1;
  }

  private int word(byte[] json, int from, byte[] word, int kind, long number) {
    for (int i = 1; i < word.length; i++) {
      if (peek(json, from + i) != word[i]) {
        throw malformed(json, from, "a value");
      }
    }
    tape.addNumber(kind | where, from, from + word.length, number);
    return from + word.length;
  }

  private int number(byte[] json, int from) {
    int first = peek(json, from) == '-' ? from + 1 : from;
    int at = first;
    long value = 0;
    for (int digit; (digit = peek(json, at) - '0') >= 0 && digit <= 9; at++) {
      value = value * 10 + digit;
    }
    int whole = at;
    if (whole == first || (json[first] == '0' && whole > first + 1)) {
      throw malformed(json, from, "a value");
    }
    if (peek(json, at) == '.') {
      at = digits(json, at + 1);
    }
    if ((peek(json, at) | 0x20) == 'e') {
      int sign = peek(json, at + 1);
      at = digits(json, sign == '+' || sign == '-' ? at + 2 : at + 1);
    }
    int kind = at == whole && whole - first <= SAFE_DIGITS ? Tape.LONG : Tape.NUMBER;
    tape.addNumber(kind | where, from, at, first == from ? value : -value);
    return at;
  }

  private static int digits(byte[] json, int from) {
    int at = from;
    while (peek(json, at) >= '0' && peek(json, at) <= '9') {
      at++;
    }
    if (at == from) {
      throw malformed(json, at, "a digit");
    }
    return at;
  }

  private int string(byte[] json, int quote) {
    int end = plainEnd(json, quote + 1);
    if (peek(json, end) != '"') {
      return unusualString(json, quote + 1, end);
    }
    tape.add(Tape.TEXT | where, quote + 1, end);
    return end + 1;
  }

  /** Finds the first byte that is a quote, a backslash, a control character or not ASCII. */
  private static int plainEnd(byte[] json, int from) {
    int at = from;
    for (; at <= json.length - 8; at += 8) {
      long word = Bytes.getLong(json, at);
      // A subtraction sets the top bit of a byte that is too small, and may spoil only later ones.
      long found =
          (((word ^ (ONES * '"')) - ONES)
                  | ((word ^ (ONES * '\\')) - ONES)
                  | (word - ONES * ' ')
                  | word)
              & (ONES << 7);
      if (found != 0) {
        return at + (Long.numberOfTrailingZeros(found) >>> 3);
      }
    }
    while (at < json.length && json[at] >= ' ' && json[at] != '"' && json[at] != '\\') {
      at++;
    }
    return at;
  }

  private int unusualString(byte[] json, int from, int firstUnusual) {
    Bytes unescaped = tape.scratch();
    int start = unescaped.size();
    int copied = from;
    int at = firstUnusual;
    while (peek(json, at) != '"') {
      if (peek(json, at) == '\\') {
        unescaped.put(json, copied, at - copied);
        copied = escape(json, at, unescaped);
        at = copied;
      } else if (peek(json, at) < 0) {
        at = beyondAscii(json, at);
      } else {
        throw malformed(json, at, "a closing quote");
      }
      at = plainEnd(json, at);
    }
    if (copied == from) {
      tape.add(Tape.TEXT | where, from, at);
    } else {
      unescaped.put(json, copied, at - copied);
      tape.add(Tape.TEXT | Tape.IN_SCRATCH, start, unescaped.size());
    }
    return at + 1;
  }

  private static int beyondAscii(byte[] json, int from) {
    int at = from;
    while (peek(json, at) < 0) {
      at++;
    }
    if (!Utf8.isWellFormed(json, from, at - from)) {
      throw malformed(json, from, "UTF-8");
    }
    return at;
  }

  private static int escape(byte[] json, int at, Bytes out) {
    int letter = peek(json, at + 1);
    if (letter == 'u') {
      return unicodeEscape(json, at, out);
    }
    int index = "\"\\/bfnrt".indexOf(letter);
    if (index < 0) {
      throw malformed(json, at, "an escape");
    }
    out.putByte("\"\\/\b\f\n\r\t".charAt(index));
    return at + 2;
  }

  /** UTF-8 cannot hold half of a surrogate pair, so one becomes the replacement character. */
  private static int unicodeEscape(byte[] json, int at, Bytes out) {
    char unit = codeUnit(json, at);
    int codePoint = Character.isSurrogate(unit) ? 0xFFFD : unit;
    if (Character.isHighSurrogate(unit)
        && peek(json, at + 6) == '\\'
        && peek(json, at + 7) == 'u') {
      char low = codeUnit(json, at + 6);
      if (Character.isLowSurrogate(low)) {
        codePoint = Character.toCodePoint(unit, low);
      }
    }
    out.put(Character.toString(codePoint).getBytes(UTF_8));
    return at + 6 * Character.charCount(codePoint);
  }

  private static char codeUnit(byte[] json, int escape) {
    int unit = 0;
    for (int at = escape + 2; at < escape + 6; at++) {
      if (!HexFormat.isHexDigit(peek(json, at))) {
        throw malformed(json, at, "a hexadecimal digit");
      }
      unit = unit << 4 | HexFormat.fromHexDigit(json[at]);
    }
    return (char) unit;
  }

  /** Passes a mark of punctuation, and the space after it. */
  private static int after(byte[] json, int at, char mark, String expected) {
    if (peek(json, at) != mark) {
      throw malformed(json, at, expected);
    }
    return space(json, at + 1);
  }

  private static int space(byte[] json, int from) {
    return peek(json, from) > ' ' ? from : skipSpace(json, from);
  }

  private static int skipSpace(byte[] json, int from) {
    int at = from;
    for (int c; (c = peek(json, at)) == ' ' || c == '\n' || c == '\r' || c == '\t'; ) {
      at++;
    }
    return at;
  }

  /** Past the end it gives 0, which JSON allows nowhere. */
  private static int peek(byte[] json, int at) {
    return at < json.length ? json[at] : 0;
  }

  private static BadValue malformed(byte[] json, int at, String expected) {
    String place = at < json.length ? "at byte " + (at + 1) : "where the record ends";
    return new BadValue("not JSON: expected " + expected + " " + place);
  }
}
