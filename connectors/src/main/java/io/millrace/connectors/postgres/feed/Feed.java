package io.millrace.connectors.postgres.feed;

import io.millrace.connectors.postgres.catalog.TableName;
import io.millrace.connectors.row.ColumnSetting;
import io.millrace.connectors.row.Layout;
import io.millrace.connectors.row.Mode;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How one table is filled from one PostgreSQL table.
 *
 * @param include the source columns to take beside the key, or null for all
 * @param columns changed and added columns
 * @param filter a CEL expression on the source's columns; true keeps the row
 * @param after the feeds that must be loaded before this one counts as complete
 * @param revision anything else whose change calls for a new load
 */
public record Feed(
    String table,
    TableName source,
    @Nullable List<String> include,
    List<String> exclude,
    List<ColumnSetting> columns,
    @Nullable String filter,
    Layout layout,
    List<String> after,
    String revision,
    Masks masks)
    implements Serializable {

  public Feed(
      String table,
      TableName source,
      @Nullable List<String> include,
      List<String> exclude,
      List<ColumnSetting> columns,
      @Nullable String filter,
      Layout layout,
      List<String> after) {
    this(table, source, include, exclude, columns, filter, layout, after, "", Masks.NONE);
  }

  public Feed with(Masks given) {
    return new Feed(
        table, source, include, exclude, columns, filter, layout, after, revision, given);
  }

  /** Whether a source column's values must stay out of rows, logs and dead letters. */
  boolean hides(String column) {
    return exclude.contains(column)
        || masks.columns().containsKey(column)
        || (include != null && !include.contains(column));
  }

  /** A table with the same columns and the same key as its source. */
  public static Feed mirror(String table, TableName source) {
    return new Feed(
        table, source, null, List.of(), List.of(), null, Layout.of(Mode.MIRROR), List.of());
  }
}
