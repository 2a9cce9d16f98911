package io.millrace.connectors.row.type;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A type's spelling, split once: {@code Map(String, Array(Int8))} is the family {@code Map} and two
 * arguments.
 */
record TypeName(String family, List<String> arguments) {
  private static final int DEEPEST = 32;

  static TypeName split(String text) {
    String name = text.strip();
    int open = name.indexOf('(');
    if (open < 0) {
      return new TypeName(name, List.of());
    }
    List<String> arguments = new ArrayList<>();
    int depth = 0;
    int from = open + 1;
    for (int at = open; at < name.length(); at++) {
      char c = name.charAt(at);
      if (c == '\'' || c == '`') {
        at = closingQuote(name, at);
      } else if (c == '(' && ++depth > DEEPEST) {
        throw new IllegalArgumentException("it is nested more than " + DEEPEST + " deep");
      } else if ((c == ',' && depth == 1) || (c == ')' && --depth == 0)) {
        arguments.add(name.substring(from, at).strip());
        from = at + 1;
        if (depth == 0) {
          break;
        }
      }
    }
    if (depth != 0 || from != name.length()) {
      throw new IllegalArgumentException("its brackets do not match");
    }
    return new TypeName(name.substring(0, open).strip(), arguments);
  }

  private static int closingQuote(String name, int open) {
    int at = open + 1;
    while (at < name.length() && name.charAt(at) != name.charAt(open)) {
      at += name.charAt(at) == '\\' ? 2 : 1;
    }
    return at;
  }

  /** Returns this name, if it has a number of arguments within the bounds. */
  TypeName taking(int least, int most) {
    if (arguments.size() < least || arguments.size() > most) {
      String count = least == most ? Integer.toString(least) : least + " to " + most;
      throw new IllegalArgumentException(family + " takes " + count + " argument(s)");
    }
    return this;
  }

  ColumnType type(int index) {
    return ColumnTypes.parse(arguments.get(index));
  }

  int number(int index, int fallback) {
    if (index >= arguments.size()) {
      return fallback;
    }
    if (!arguments.get(index).matches("[0-9]{1,9}")) {
      throw new IllegalArgumentException(arguments.get(index) + " is not a whole number");
    }
    return Integer.parseInt(arguments.get(index));
  }

  @Nullable String text(int index) {
    if (index >= arguments.size()) {
      return null;
    }
    String quoted = arguments.get(index);
    if (!quoted.matches("'[^'\\\\]*'")) {
      throw new IllegalArgumentException(quoted + " is not text in single quotes");
    }
    return quoted.substring(1, quoted.length() - 1);
  }
}
