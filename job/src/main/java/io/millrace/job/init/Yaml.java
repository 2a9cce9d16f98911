package io.millrace.job.init;

import static java.util.stream.Collectors.joining;

import io.millrace.connectors.text.Printable;
import java.util.Collection;
import java.util.List;
import java.util.regex.Pattern;

/**
 * Spells names, values and comments so that the pipeline file's reader gets them back unchanged.
 */
final class Yaml {
  private static final Pattern PLAIN =
      Pattern.compile("(?!(?i:null)$)[\\p{L}_][\\p{L}\\p{N}_.()-]*");

  private Yaml() {}

  static String key(String name) {
    return PLAIN.matcher(name).matches()
        ? name
        : '"' + Printable.line(name.replace("\\", "\\\\").replace("\"", "\\\"")) + '"';
  }

  /** Unlike a key, a value would have its variables filled in. */
  static String value(String text) {
    return key(text.replace("${", "$${"));
  }

  static String list(Collection<String> values) {
    return values.stream().map(Yaml::value).collect(joining(", ", "[", "]"));
  }

  static String comment(String text) {
    return "# " + Printable.line(text);
  }

  /** The lines, two spaces further in. */
  static List<String> indented(List<String> lines) {
    return lines.stream().map(line -> "  " + line).toList();
  }
}
