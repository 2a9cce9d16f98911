package io.millrace.connectors.row;

import java.io.Serializable;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Text that is never shown. One that names environment variables travels in the job graph as those
 * names, and is read on the machine that uses it.
 */
public final class Secret implements Serializable {
  public static final Secret EMPTY = new Secret("");

  private static final long serialVersionUID = 1L;
  private static final Pattern VARIABLE =
      Pattern.compile("\\$\\$\\{|\\$\\{([A-Za-z_][A-Za-z0-9_]*)}");

  private final String template;

  private Secret(String template) {
    this.template = template;
  }

  /** Text in which <code>${NAME}</code> stands for a variable of the environment. */
  public static Secret template(String template) {
    return new Secret(template);
  }

  public static Secret literal(String text) {
    return new Secret(text.replace("${", "$${"));
  }

  public String reveal() {
    return expand(template, System.getenv());
  }

  /** Replaces each <code>${NAME}</code> by its value, and <code>$${</code> by <code>${</code>. */
  public static String expand(String template, Map<String, String> environment) {
    return VARIABLE
        .matcher(template)
        .replaceAll(match -> {
          String name = match.group(1);
          String value = name == null ? "${" : environment.get(name);
          if (value == null) {
            throw new Refusal(
                "the environment variable " + name + " is not set. Set it wherever Millrace runs.");
          }
          return Matcher.quoteReplacement(value);
        });
  }

  @Override
  public String toString() {
    return "(secret)";
  }
}
