package io.millrace.connectors.row;

import java.io.Serializable;

/** A column, with its type as ClickHouse spells it. */
public record Column(String name, String type) implements Serializable {
  public static final String VERSION = "_version";
  public static final String DELETED = "_deleted";
}
