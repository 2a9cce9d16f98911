package io.millrace.connectors.postgres.catalog;

/** A column as a read asks for it: in binary, or as PostgreSQL's own text. */
public record Selected(SourceColumn column, Form form) {
  /** How the value is sent. */
  public enum Form {
    BINARY,
    TEXT,
    ARRAY_OF_TEXT
  }
}
