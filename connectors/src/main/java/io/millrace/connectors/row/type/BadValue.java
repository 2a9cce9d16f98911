package io.millrace.connectors.row.type;

import static java.util.Objects.requireNonNull;

/** A value that its column cannot hold. It has no stack trace: bad input is not a bug. */
public final class BadValue extends RuntimeException {
  private static final long serialVersionUID = 1L;
  private static final int SHOWN = 60;

  public BadValue(String reason) {
    super(reason, null, false, false);
  }

  public static BadValue of(Object value, ColumnType type) {
    String text = value.toString();
    String shown = text.length() > SHOWN ? text.substring(0, SHOWN) + "…" : text;
    return new BadValue(
        (value instanceof String ? '"' + shown + '"' : shown) + " does not fit " + type.name());
  }

  public String reason() {
    return requireNonNull(getMessage());
  }
}
