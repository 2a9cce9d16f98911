package io.millrace.job.pipeline;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads {@code order-by} and {@code partition-by}. YAML cuts {@code [f(a, b), id]} at both commas,
 * and {@code a, id} at none, so the pieces are joined and cut again where ClickHouse would.
 */
final class KeyExpressions {
  private static final Pattern QUOTED_OR_MARK =
      Pattern.compile("'(?:[^'\\\\]++|\\\\.)*+'|`[^`]*+`|\"[^\"]*+\"|[(),\\[\\]]");

  private KeyExpressions() {}

  static List<String> read(Setting setting) {
    if (setting.items().isEmpty()) {
      throw setting.error(setting.key() + " is empty. Name a column, or remove it.");
    }
    List<String> parts = split(String.join(", ", setting.texts()), setting);
    String only = parts.get(0);
    return parts.size() == 1 && isTuple(only)
        ? split(only.substring(1, only.length() - 1), setting)
        : parts;
  }

  /** One expression, which for several is their tuple. */
  static String readAsOne(Setting setting) {
    List<String> parts = read(setting);
    return parts.size() == 1 ? parts.get(0) : "(" + String.join(", ", parts) + ")";
  }

  /** Whether its first bracket is closed by its last character. */
  private static boolean isTuple(String text) {
    int depth = 0;
    for (Matcher mark = QUOTED_OR_MARK.matcher(text); text.startsWith("(") && mark.find(); ) {
      depth += step(mark.group());
      if (depth == 0) {
        return mark.end() == text.length();
      }
    }
    return false;
  }

  private static List<String> split(String text, Setting setting) {
    List<String> parts = new ArrayList<>();
    int depth = 0;
    int from = 0;
    for (Matcher mark = QUOTED_OR_MARK.matcher(text); depth >= 0 && mark.find(); ) {
      depth += step(mark.group());
      if (depth == 0 && mark.group().equals(",")) {
        parts.add(text.substring(from, mark.start()).strip());
        from = mark.end();
      }
    }
    parts.add(text.substring(from).strip());
    if (depth != 0) {
      throw setting.error("the brackets of " + setting.key() + " do not match. Close each one.");
    }
    if (parts.contains("")) {
      throw setting.error(
          setting.key() + " has an empty part. Remove the spare comma or brackets.");
    }
    return List.copyOf(parts);
  }

  private static int step(String mark) {
    return switch (mark) {
      case "(", "[" -> 1;
      case ")", "]" -> -1;
      default -> 0;
    };
  }
}
