package io.millrace.connectors.row;

import io.millrace.connectors.row.type.ColumnTypes;
import io.millrace.connectors.row.type.TimeType;
import java.io.Serializable;
import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What the user added to a table's definition in ClickHouse, in ClickHouse's own words.
 *
 * @param codecs by column
 * @param indexes by name, each an expression, a type and a granularity
 */
public record Storage(
    Map<String, String> codecs,
    Map<String, String> indexes,
    Map<String, String> settings,
    @Nullable Retention retention)
    implements Serializable {
  public static final Storage PLAIN = new Storage(Map.of(), Map.of(), Map.of(), null);

  /** A row may be deleted this long after the time in its column. */
  public record Retention(String column, long seconds) implements Serializable {}

  public Storage {
    // A table's fingerprint must not depend on the order of a map.
    codecs = Collections.unmodifiableMap(new TreeMap<>(codecs));
    indexes = Collections.unmodifiableMap(new TreeMap<>(indexes));
    settings = Collections.unmodifiableMap(new TreeMap<>(settings));
  }

  /** Refuses what does not fit the table. */
  void check(TableDefinition table) {
    if (retention == null) {
      return;
    }
    String column = retention.column();
    if (table.columns().stream()
        .noneMatch(each ->
            each.name().equals(column) && ColumnTypes.parse(each.type()) instanceof TimeType)) {
      throw new BadSetting(
          table.name(),
          "retention",
          "retention needs a date or time column that is not Nullable, and \"%s\" is not one. Name one, or give it such a type under `columns`."
              .formatted(column));
    }
    if (table.replacing() && !table.sortKey().contains(column)) {
      throw new BadSetting(
          table.name(),
          "retention",
          "a row's newest version could expire before an older one, which would come back. Add %s to order-by."
              .formatted(column));
    }
  }
}
