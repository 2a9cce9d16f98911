package io.millrace.connectors.kafka.feed;

import io.millrace.connectors.row.type.BadValue;
import io.millrace.connectors.row.type.Bytes;
import io.millrace.connectors.row.type.ColumnType;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Instant;
import java.util.Locale;

/** What a count since 1970 counts. */
public enum EpochUnit {
  DAYS(86_400, 1),
  SECONDS(1, 1),
  MILLIS(1, 1000),
  MICROS(1, 1_000_000),
  NANOS(1, 1_000_000_000);

  /** Thirty thousand years, which is beyond every column and within what an Instant holds. */
  private static final long FARTHEST_SECOND = 1_000_000_000_000L;

  private final long seconds;
  private final long perSecond;

  EpochUnit(long seconds, long perSecond) {
    this.seconds = seconds;
    this.perSecond = perSecond;
  }

  public String spelling() {
    return "epoch-" + name().toLowerCase(Locale.ROOT);
  }

  public void write(ColumnType type, Bytes out, long count) {
    type.writeInstant(out, epochSecond(count), nanos(count));
  }

  /** Writes a count that may have a fraction. What is finer than a nanosecond is cut off. */
  public void write(ColumnType type, Bytes out, BigDecimal count) {
    if (Math.abs(count.scale()) > 100) {
      throw BadValue.of(count, type);
    }
    BigDecimal second =
        count.multiply(BigDecimal.valueOf(seconds)).divide(BigDecimal.valueOf(perSecond));
    if (second.abs().compareTo(BigDecimal.valueOf(FARTHEST_SECOND)) > 0) {
      throw BadValue.of(count, type);
    }
    BigDecimal whole = second.setScale(0, RoundingMode.FLOOR);
    type.writeInstant(out, whole.longValue(), second.subtract(whole).movePointRight(9).intValue());
  }

  public Instant instant(long count) {
    return Instant.ofEpochSecond(epochSecond(count), nanos(count));
  }

  private long epochSecond(long count) {
    long whole = Math.floorDiv(count, perSecond);
    if (Math.abs((double) whole * seconds) > FARTHEST_SECOND) {
      throw new BadValue(count + " is too far from 1970 for " + spelling());
    }
    return whole * seconds;
  }

  private int nanos(long count) {
    return (int) (Math.floorMod(count, perSecond) * (NANOS.perSecond / perSecond));
  }
}
