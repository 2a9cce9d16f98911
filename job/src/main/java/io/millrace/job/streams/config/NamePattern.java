package io.millrace.job.streams.config;

import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * A name, or written {@code /…/} a regular expression that is looked for in names, in linear time.
 */
public final class NamePattern implements Serializable {
  private static final long serialVersionUID = 1L;
  private static final int LONGEST = 1000;

  private final String text;
  private final @Nullable Pattern pattern;

  private NamePattern(String text, @Nullable Pattern pattern) {
    this.text = text;
    this.pattern = pattern;
  }

  /**
   * Reads either.
   *
   * @throws IllegalArgumentException with a reason that a user can read
   */
  public static NamePattern of(String text) {
    if (text.isEmpty() || text.length() > LONGEST) {
      throw new IllegalArgumentException("a name or pattern has 1 to " + LONGEST + " characters");
    }
    if (text.length() < 2 || !text.startsWith("/") || !text.endsWith("/")) {
      return new NamePattern(text, null);
    }
    try {
      return new NamePattern(text, Pattern.compile(text.substring(1, text.length() - 1)));
    } catch (PatternSyntaxException e) {
      throw new IllegalArgumentException(
          "%s is not a pattern in RE2's syntax (%s)".formatted(text, e.getDescription()), e);
    }
  }

  String text() {
    return text;
  }

  boolean isPattern() {
    return pattern != null;
  }

  boolean matches(String name) {
    return pattern == null ? text.equals(name) : pattern.matcher(name).find();
  }
}
