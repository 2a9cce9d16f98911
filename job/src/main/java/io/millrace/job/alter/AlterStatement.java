package io.millrace.job.alter;

import io.millrace.connectors.clickhouse.server.Change;
import io.millrace.connectors.row.Refusal;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What a statement asks for.
 *
 * @param database null unless the statement names one
 */
record AlterStatement(@Nullable String database, String table, Change change) {
  private static final String NAME = "(`[^`]*`|\\w+)";
  private static final Pattern QUOTED = Pattern.compile("(['`])(?:(?!\\1)[^\\\\]|\\\\.)*+\\1");
  private static final Pattern WHOLE =
      Pattern.compile("ALTER TABLE (?:" + NAME + "\\.)?" + NAME + " \\((#*)\\)");
  private static final Pattern DELETE = Pattern.compile("DELETE WHERE (.+)");
  private static final Pattern UPDATE = Pattern.compile("UPDATE +(.+?) WHERE (.+)");
  private static final Pattern SET = Pattern.compile("\\G" + NAME + " = ([^,]+)(?:, |$)");
  private static final Pattern DROP = Pattern.compile("DROP COLUMN (`[^`]*`|[\\w.]+)");
  private static final Pattern FORBIDDEN = Pattern.compile("\\b(?:SELECT|AS|IN PARTITION) ");

  /** Reads a statement in ClickHouse's own spelling, which has one form for each meaning. */
  static AlterStatement parse(String spelt) {
    if (FORBIDDEN.matcher(withoutQuoted(spelt)).find()) {
      throw new Refusal(
          "An alter cannot have a subquery, an alias or IN PARTITION. Write the values out, and choose the rows with WHERE.");
    }
    Matcher whole = WHOLE.matcher(outline(spelt));
    if (!whole.matches()) {
      throw notAnAlter();
    }
    return new AlterStatement(
        whole.group(1) == null ? null : name(part(spelt, whole, 1)),
        name(part(spelt, whole, 2)),
        change(part(spelt, whole, 3)));
  }

  private static Change change(String action) {
    String outline = outline(action);
    Matcher delete = DELETE.matcher(outline);
    if (delete.matches()) {
      return new Change.Delete(part(action, delete, 1));
    }
    Matcher drop = DROP.matcher(outline);
    if (drop.matches()) {
      return new Change.DropColumn(name(part(action, drop, 1)));
    }
    Matcher update = UPDATE.matcher(outline);
    if (!update.matches()) {
      throw notAnAlter();
    }
    return new Change.Update(values(part(action, update, 1)), part(action, update, 2));
  }

  private static Map<String, String> values(String assignments) {
    Map<String, String> values = new LinkedHashMap<>();
    Matcher set = SET.matcher(outline(assignments));
    for (int at = 0; at < assignments.length(); at = set.end()) {
      if (!set.find()) {
        throw notAnAlter();
      }
      String column = name(part(assignments, set, 1));
      if (values.put(column, part(assignments, set, 2)) != null) {
        throw new Refusal("The alter sets \"%s\" twice. Keep one.".formatted(column));
      }
    }
    return values;
  }

  private static Refusal notAnAlter() {
    return new Refusal(
        """
        An alter is one of these, with nothing more:
          ALTER TABLE t UPDATE column = value, ... WHERE condition
          ALTER TABLE t DELETE WHERE condition
          ALTER TABLE t DROP COLUMN column\
        """);
  }

  private static String withoutQuoted(String text) {
    return QUOTED.matcher(text).replaceAll(it -> "$1" + "#".repeat(it.group().length() - 2) + "$1");
  }

  /** A text of the same length, with # for all that stands between quotes or brackets. */
  private static String outline(String text) {
    char[] outline = withoutQuoted(text).toCharArray();
    int depth = 0;
    for (int i = 0; i < outline.length; i++) {
      char each = outline[i];
      depth -= each == ')' || each == ']' ? 1 : 0;
      outline[i] = depth > 0 ? '#' : each;
      depth += each == '(' || each == '[' ? 1 : 0;
    }
    return new String(outline);
  }

  private static String part(String text, Matcher inOutline, int group) {
    return text.substring(inOutline.start(group), inOutline.end(group));
  }

  private static String name(String spelt) {
    return spelt.startsWith("`")
        ? spelt.substring(1, spelt.length() - 1).replace("\\`", "`").translateEscapes()
        : spelt;
  }
}
