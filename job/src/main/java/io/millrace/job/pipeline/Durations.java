package io.millrace.job.pipeline;

import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Lengths of time, as the pipeline file and the commands' options write them. */
public final class Durations {
  private static final Pattern FORM = Pattern.compile("([0-9]+) ?([a-z]*)");
  private static final int MOST_DIGITS = 12;
  private static final Duration LONGEST = Duration.ofDays(36_500);
  private static final Map<String, ChronoUnit> UNITS =
      Map.of(
          "ms", ChronoUnit.MILLIS,
          "s", ChronoUnit.SECONDS,
          "m", ChronoUnit.MINUTES,
          "h", ChronoUnit.HOURS,
          "d", ChronoUnit.DAYS);

  private Durations() {}

  /**
   * Reads a whole number and a unit: {@code 250ms}, {@code 1s}, {@code 5m}, {@code 1h}, {@code 7d}.
   *
   * @throws IllegalArgumentException with a reason that a user can read
   */
  public static Duration parse(String text) {
    Matcher form = FORM.matcher(text.strip());
    ChronoUnit unit = form.matches() ? UNITS.get(form.group(2)) : null;
    if (unit == null && form.matches() && form.group(2).isEmpty()) {
      throw new IllegalArgumentException(
          "%1$s has no unit. Write %1$sms, %1$ss, %1$sm, %1$sh or %1$sd.".formatted(form.group(1)));
    }
    if (unit == null) {
      throw new IllegalArgumentException(
          "\"%s\" is not a duration. Write a whole number and a unit, as in 250ms, 1s, 5m, 1h or 7d."
              .formatted(text));
    }
    if (form.group(1).length() <= MOST_DIGITS) {
      Duration duration = Duration.of(Long.parseLong(form.group(1)), unit);
      if (duration.compareTo(LONGEST) <= 0) {
        return duration;
      }
    }
    throw new IllegalArgumentException(
        "%s is too long. Use %dd at most.".formatted(text, LONGEST.toDays()));
  }

  /** The other way, in the largest unit that divides its milliseconds. */
  public static String spell(Duration time) {
    return Stream.of(
            Map.entry("d", 86_400_000L),
            Map.entry("h", 3_600_000L),
            Map.entry("m", 60_000L),
            Map.entry("s", 1000L),
            Map.entry("ms", 1L))
        .filter(unit -> time.toMillis() % unit.getValue() == 0)
        .map(unit -> time.toMillis() / unit.getValue() + unit.getKey())
        .findFirst()
        .orElseThrow();
  }
}
