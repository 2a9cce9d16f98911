package io.millrace.connectors.row.type;

import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Date, Date32, DateTime and DateTime64: a count of ticks since 1970. What is finer than a tick is
 * cut off. A time outside the type's range is refused, where ClickHouse would clamp it.
 */
public final class TimeType extends FixedWidthType {
  private static final long DAY = 86_400;
  private static final long YEAR_1900 = LocalDate.of(1900, 1, 1).toEpochDay() * DAY;
  private static final long YEAR_2300 = LocalDate.of(2300, 1, 1).toEpochDay() * DAY;
  private static final int NANOS = 1_000_000_000;
  private static final DateTimeFormatter ISO =
      new DateTimeFormatterBuilder()
          .parseCaseInsensitive()
          .append(DateTimeFormatter.ISO_LOCAL_DATE)
          .optionalStart()
          .appendPattern("['T'][ ]")
          .append(DateTimeFormatter.ISO_LOCAL_TIME)
          .appendPattern("[ ][XXX][X]")
          .optionalEnd()
          .toFormatter(Locale.ROOT)
          .withResolverStyle(ResolverStyle.STRICT);

  private final long firstSecond;
  private final long endSecond;
  private final long secondsPerTick;
  private final int nanosPerTick;
  private final long ticksPerSecond;
  private final ZoneId zone;

  private TimeType(
      String name, int width, long firstSecond, long endSecond, Duration tick, ZoneId zone) {
    super(name, width);
    this.firstSecond = firstSecond;
    this.endSecond = endSecond;
    this.secondsPerTick = Math.max(1, tick.toSeconds());
    this.nanosPerTick = (int) Math.min(NANOS, tick.toNanos());
    this.ticksPerSecond = NANOS / nanosPerTick;
    this.zone = zone;
  }

  static TimeType date() {
    return new TimeType("Date", 2, 0, DAY << 16, Duration.ofDays(1), ZoneOffset.UTC);
  }

  static TimeType date32() {
    return new TimeType("Date32", 4, YEAR_1900, YEAR_2300, Duration.ofDays(1), ZoneOffset.UTC);
  }

  static TimeType dateTime(@Nullable String zone) {
    String name = zone == null ? "DateTime" : "DateTime('" + zone + "')";
    return new TimeType(name, 4, 0, 1L << 32, Duration.ofSeconds(1), zoneOf(zone));
  }

  static TimeType dateTime64(int digits, @Nullable String zone) {
    if (digits < 0 || digits > 9) {
      throw new IllegalArgumentException("a DateTime64 has a precision from 0 to 9");
    }
    String name = "DateTime64(" + digits + (zone == null ? ")" : ", '" + zone + "')");
    long end = digits == 9 ? Long.MAX_VALUE / NANOS : YEAR_2300;
    Duration tick = Duration.ofNanos(BigInteger.TEN.pow(9 - digits).longValue());
    return new TimeType(name, 8, YEAR_1900, end, tick, zoneOf(zone));
  }

  private static ZoneId zoneOf(@Nullable String name) {
    if (name == null || name.equals("UTC")) {
      return ZoneOffset.UTC;
    }
    if (!ZoneId.getAvailableZoneIds().contains(name)) {
      throw new IllegalArgumentException("'" + name + "' is not a time zone, as 'Europe/Paris' is");
    }
    return ZoneId.of(name);
  }

  public Instant earliest() {
    return Instant.ofEpochSecond(firstSecond);
  }

  public Instant latest() {
    return Instant.ofEpochSecond(endSecond).minus(tick());
  }

  /** The least step between two values. */
  public Duration tick() {
    return secondsPerTick > 1 ? Duration.ofSeconds(secondsPerTick) : Duration.ofNanos(nanosPerTick);
  }

  @Override
  public Instant read(byte[] row, int at) {
    long ticks =
        switch (width) {
          case 8 -> Bytes.getLong(row, at);
          case 4 ->
              firstSecond < 0
                  ? Bytes.getInt(row, at)
                  : Integer.toUnsignedLong(Bytes.getInt(row, at));
          default -> Short.toUnsignedLong(Bytes.getShort(row, at));
        };
    return Instant.ofEpochSecond(
        Math.floorDiv(ticks, ticksPerSecond) * secondsPerTick,
        Math.floorMod(ticks, ticksPerSecond) * nanosPerTick);
  }

  @Override
  public void writeInstant(Bytes out, long epochSecond, int nanos) {
    if (epochSecond < firstSecond || epochSecond >= endSecond) {
      throw BadValue.of(Instant.ofEpochSecond(epochSecond, nanos), this);
    }
    long ticks =
        secondsPerTick == 1
            ? epochSecond * ticksPerSecond + nanos / nanosPerTick
            : Math.floorDiv(epochSecond, DAY);
    out.putSized(ticks, width);
  }

  /** Reads ISO-8601. */
  @Override
  public void writeText(Bytes out, byte[] text, int from, int length) {
    if (!IsoTime.write(this, out, text, from, from + length)) {
      super.writeText(out, text, from, length);
    }
  }

  @Override
  void parse(Bytes out, String text) {
    writeParsed(out, ISO.parse(text));
  }

  /**
   * Writes a date, with or without a time. One without an offset is in the type's zone, or else in
   * UTC.
   */
  public void writeParsed(Bytes out, TemporalAccessor parsed) {
    ZoneId given = parsed.query(TemporalQueries.zone());
    LocalTime time = parsed.query(TemporalQueries.localTime());
    LocalDateTime local = LocalDate.from(parsed).atTime(time == null ? LocalTime.MIDNIGHT : time);
    write(out, local.atZone(given == null ? zone : given).toInstant());
  }

  boolean isInUtc() {
    return zone.equals(ZoneOffset.UTC);
  }
}
