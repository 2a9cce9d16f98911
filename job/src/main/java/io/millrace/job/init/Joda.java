package io.millrace.job.init;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Respells a Joda-Time pattern for Java's DateTimeFormatter, where some letters mean other things.
 */
final class Joda {
  private static final Pattern PART = Pattern.compile("'[^']*'|([A-Za-z])\\1*|.", Pattern.DOTALL);

  private Joda() {}

  /** Throws {@link IllegalArgumentException} for a letter that has no counterpart. */
  static String toJava(String pattern) {
    List<String> parts = PART.matcher(pattern).results().map(MatchResult::group).toList();
    StringBuilder java = new StringBuilder();
    for (int i = 0; i < parts.size(); i++) {
      boolean standsAlone =
          (i == 0 || !isField(parts.get(i - 1)))
              && (i + 1 == parts.size() || !isField(parts.get(i + 1)));
      String part = parts.get(i);
      java.append(standsAlone ? lenient(part) : strict(part));
    }
    return java.toString();
  }

  private static boolean isField(String part) {
    return part.matches("[A-Za-z]+") && !part.matches("[Zza]+");
  }

  /**
   * Joda reads a fraction with any number of digits up to its letters, and Java with just so many.
   */
  private static String lenient(String part) {
    return part.matches("S{2,9}")
        ? IntStream.iterate(part.length(), digits -> digits > 0, digits -> digits - 1)
            .mapToObj(digits -> "[" + "S".repeat(digits) + "]")
            .collect(joining())
        : strict(part);
  }

  private static String strict(String part) {
    return switch (part.charAt(0)) {
      // Java's Y is the year of the week, which is another in some days around New Year.
      case 'Y' -> part.replace('Y', 'y');
      // Joda reads an offset with or without a colon, whichever it prints.
      case 'Z' -> part.length() > 2 ? "VV" : "[XXX][XX][X]";
      case 'E', 'M' -> part.length() > 4 ? part.substring(0, 4) : part;
      case 'a' -> "a";
      case '[', ']', '{', '}', '#' -> "'" + part + "'";
      default -> {
        if (part.matches("[A-Za-z&&[^GyDdHhKkmsSz]]+")) {
          throw new IllegalArgumentException(
              "the pattern's letter " + part.charAt(0) + " has no counterpart");
        }
        yield part;
      }
    };
  }
}
