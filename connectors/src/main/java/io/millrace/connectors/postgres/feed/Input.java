package io.millrace.connectors.postgres.feed;

import io.millrace.connectors.postgres.catalog.Selected;
import io.millrace.connectors.postgres.catalog.SourceColumn;
import io.millrace.connectors.postgres.type.PostgresType;

/** A source column, and how it is read. */
record Input(SourceColumn column, PostgresType type) {
  Selected selected() {
    return new Selected(column, type.form());
  }
}
