package io.millrace.connectors.row;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * What the user said about one column.
 *
 * @param type a ClickHouse type, or null for the source's own
 * @param from the source's column or field, if it has another name
 * @param expr a CEL expression that computes the value
 * @param fallback stored in place of NULL: a Boolean, Number or String, or a List of them
 * @param format how a time is written
 */
public record ColumnSetting(
    String name,
    @Nullable String type,
    @Nullable String from,
    @Nullable String expr,
    @Nullable Object fallback,
    @Nullable String format)
    implements Serializable {

  /** The source's column or field {@code from}, stored under another name. */
  public static ColumnSetting renamed(String name, String type, String from) {
    return new ColumnSetting(name, type, from, null, null, null);
  }

  public String source() {
    return from == null ? name : from;
  }
}
