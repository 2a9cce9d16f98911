package io.millrace.connectors.postgres.type;

import io.millrace.connectors.postgres.wire.BigEndian;
import io.millrace.connectors.postgres.wire.Epoch;
import io.millrace.connectors.row.type.Bytes;
import io.millrace.connectors.row.type.ColumnType;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;

/** Dates and times. A timestamp without a zone keeps its clock reading, as if it were UTC. */
final class Times {
  private static final long MICROS = 1_000_000;
  private static final long DAY = 86_400;

  private Times() {}

  @SuppressWarnings("UnusedVariable") // The signature is Decoder's.
  static void date(byte[] bytes, int at, int length, ColumnType to, Bytes out) {
    int days = BigEndian.getInt(bytes, at);
    if (days == Integer.MAX_VALUE || days == Integer.MIN_VALUE) {
      to.write(out, infinite(days));
    } else {
      to.writeInstant(out, Epoch.START_SECOND + days * DAY, 0);
    }
  }

  @SuppressWarnings("UnusedVariable")
  static void timestamp(byte[] bytes, int at, int length, ColumnType to, Bytes out) {
    long micros = BigEndian.getLong(bytes, at);
    if (micros == Long.MAX_VALUE || micros == Long.MIN_VALUE) {
      to.write(out, infinite(micros));
      return;
    }
    long seconds = Math.floorDiv(micros, MICROS);
    to.writeInstant(out, Epoch.START_SECOND + seconds, (int) (micros - seconds * MICROS) * 1000);
  }

  private static String infinite(long sign) {
    return sign > 0 ? "infinity" : "-infinity";
  }

  /** Writes a time of day as PostgreSQL prints it, up to 24:00:00. */
  @SuppressWarnings("UnusedVariable")
  static void time(byte[] bytes, int at, int length, ColumnType to, Bytes out) {
    long micros = BigEndian.getLong(bytes, at);
    String text =
        micros == DAY * MICROS
            ? "24:00:00"
            : DateTimeFormatter.ISO_LOCAL_TIME.format(LocalTime.ofNanoOfDay(micros * 1000));
    to.write(out, text);
  }
}
