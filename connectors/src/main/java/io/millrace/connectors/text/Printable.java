package io.millrace.connectors.text;

import static java.util.stream.Collectors.joining;

import java.util.Arrays;
import java.util.regex.Pattern;

/** Makes text from servers, records and files harmless in a terminal or a comment. */
public final class Printable {
  /** What a terminal would obey or hide. */
  private static final Pattern UNSAFE = Pattern.compile("[\\p{C}\\p{Zl}\\p{Zp}]");

  private Printable() {}

  /** One line, with an escape for each such character. YAML reads the escapes back. */
  public static String line(String text) {
    return UNSAFE
        .matcher(text)
        .replaceAll(match -> {
          int code = match.group().codePointAt(0);
          return (code > 0xFFFF ? "\\\\U%08x" : "\\\\u%04x").formatted(code);
        });
  }

  /** The same for text of several lines, which stay lines. */
  public static String lines(String text) {
    return Arrays.stream(text.split("\n", -1)).map(Printable::line).collect(joining("\n"));
  }
}
