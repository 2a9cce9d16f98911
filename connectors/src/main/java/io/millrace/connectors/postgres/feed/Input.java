package io.millrace.connectors.postgres.feed;

import io.millrace.connectors.postgres.catalog.Selected;
import io.millrace.connectors.postgres.catalog.SourceColumn;
import io.millrace.connectors.postgres.type.PostgresType;

/** A source column, and how it is read. */
record Input(SourceColumn column, PostgresType type) {
  /** A varchar becomes text with no rewrite and no change of any value. */
  String origin() {
    return column.number()
        + ":"
        + (column.type().name().matches("text|varchar") ? "text" : column.typeOid());
  }

  Selected selected() {
    return new Selected(column, type.form());
  }
}
