package io.millrace.connectors.row.type;

import java.time.LocalDate;
import java.time.Month;
import java.time.Year;

/**
 * Reads the commonest shapes of ISO-8601 straight from bytes: a date, or a date and a time with
 * seconds, an optional fraction and an optional offset. It accepts nothing that the general parser
 * in {@link TimeType} would refuse.
 */
final class IsoTime {
  private static final int DATE = "2000-01-01".length();
  private static final int DATE_AND_TIME = "2000-01-01T00:00:00".length();
  private static final int[] NANOS_OF_LAST_DIGIT = {
    0, 100_000_000, 10_000_000, 1_000_000, 100_000, 10_000, 1000, 100, 10, 1
  };

  /** So far below zero that a sum of a few fields with it stays below {@link #LEAST}. */
  private static final long BAD = -1L << 40;

  private static final long LEAST = -1L << 39;

  private IsoTime() {}

  /** Returns false, having written nothing, if the text has another shape. */
  static boolean write(TimeType type, Bytes out, byte[] text, int from, int end) {
    int length = end - from;
    if (length != DATE && length < DATE_AND_TIME) {
      return false;
    }
    long second = date(text, from);
    int nanos = 0;
    int at = end;
    if (length > DATE) {
      second += time(text, from + DATE);
      at = from + DATE_AND_TIME;
      if (at < end && text[at] == '.') {
        int first = ++at;
        while (at < end && at - first < 9 && text[at] >= '0' && text[at] <= '9') {
          nanos = nanos * 10 + text[at++] - '0';
        }
        nanos *= NANOS_OF_LAST_DIGIT[at - first];
      }
    }
    if (at < end) {
      second += toUtc(text, at, end - at);
    } else if (!type.isInUtc()) {
      return false;
    }
    if (second < LEAST) {
      return false;
    }
    type.writeInstant(out, second, nanos);
    return true;
  }

  private static long date(byte[] text, int at) {
    long year = pair(text, at, 99) * 100 + pair(text, at + 2, 99);
    long month = pair(text, at + 5, 12);
    long day = pair(text, at + 8, 31);
    if (text[at + 4] != '-'
        || text[at + 7] != '-'
        || year < 0
        || month < 1
        || day < 1
        || (day > 28 && day > Month.of((int) month).length(Year.isLeap(year)))) {
      return BAD;
    }
    return LocalDate.of((int) year, (int) month, (int) day).toEpochDay() * 86_400;
  }

  private static long time(byte[] text, int at) {
    if ((text[at] != 'T' && text[at] != ' ') || text[at + 3] != ':' || text[at + 6] != ':') {
      return BAD;
    }
    return pair(text, at + 1, 23) * 3600 + pair(text, at + 4, 59) * 60 + pair(text, at + 7, 59);
  }

  /** The seconds to add for {@code Z}, {@code +01}, {@code +0100} or {@code +01:00}. */
  private static long toUtc(byte[] text, int at, int length) {
    byte sign = text[at];
    if (length == 1 && sign == 'Z') {
      return 0;
    }
    if ((sign != '+' && sign != '-')
        || !(length == 3 || length == 5 || (length == 6 && text[at + 3] == ':'))) {
      return BAD;
    }
    long offset =
        pair(text, at + 1, 17) * 3600 + (length == 3 ? 0 : pair(text, at + length - 2, 59) * 60);
    return offset < 0 || sign == '-' ? offset : -offset;
  }

  private static long pair(byte[] text, int at, int most) {
    int tens = text[at] - '0';
    int ones = text[at + 1] - '0';
    int value = tens * 10 + ones;
    return (tens | ones) < 0 || ones > 9 || value > most ? BAD : value;
  }
}
