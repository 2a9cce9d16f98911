package io.millrace.job.text;

import java.util.List;
import java.util.Locale;

/** Sizes and times in few digits. */
public final class Amounts {
  private static final List<String> BYTES = List.of("B", "kB", "MB", "GB", "TB", "PB", "EB");

  private Amounts() {}

  public static String count(long count) {
    return String.format(Locale.ROOT, "%,d", count);
  }

  public static String bytes(long bytes) {
    int power = bytes < 1000 ? 0 : (int) Math.log10((double) bytes) / 3;
    return String.format(
        Locale.ROOT,
        power == 0 ? "%.0f %s" : "%.1f %s",
        bytes / Math.pow(1000, power),
        BYTES.get(power));
  }

  /** In the largest unit of which there are at least two. */
  public static String seconds(long seconds) {
    if (seconds < 120) {
      return seconds + " s";
    } else if (seconds < 2 * 3600) {
      return seconds / 60 + " min";
    }
    return seconds < 2 * 86_400 ? seconds / 3600 + " h" : seconds / 86_400 + " d";
  }
}
