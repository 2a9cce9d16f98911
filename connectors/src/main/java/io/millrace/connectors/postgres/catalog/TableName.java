package io.millrace.connectors.postgres.catalog;

import java.io.Serializable;

/** A PostgreSQL table, as the catalog spells it. */
public record TableName(String schema, String name) implements Serializable {
  /** Splits {@code schema.table} at its first dot. A name without one is in {@code public}. */
  public static TableName parse(String text) {
    int dot = text.indexOf('.');
    return dot < 0
        ? new TableName("public", text)
        : new TableName(text.substring(0, dot), text.substring(dot + 1));
  }

  @Override
  public String toString() {
    return schema + "." + name;
  }
}
