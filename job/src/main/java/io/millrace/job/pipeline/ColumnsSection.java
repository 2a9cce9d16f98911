package io.millrace.job.pipeline;

import io.millrace.connectors.row.ColumnSetting;
import io.millrace.connectors.row.type.BadValue;
import io.millrace.connectors.row.type.Bytes;
import io.millrace.connectors.row.type.ColumnType;
import io.millrace.connectors.row.type.ColumnTypes;
import java.util.List;
import java.util.Optional;

/** Reads a table's {@code columns}. */
final class ColumnsSection {
  static final List<String> KEYS = List.of("type", "from", "expr", "default", "format", "codec");

  private ColumnsSection() {}

  static List<ColumnSetting> read(Setting section) {
    return section.entries().stream().map(entry -> column(entry.as("column"))).toList();
  }

  private static ColumnSetting column(Setting entry) {
    if (!entry.isMapping()) {
      type(entry);
      return new ColumnSetting(entry.key(), entry.text(), null, null, null, null);
    }
    entry.withKeys(KEYS).refuseBoth("from", "expr", "Keep one: an expr can read any column.");
    Optional<ColumnType> type = entry.find("type").map(ColumnsSection::type);
    Optional<Setting> fallback = entry.find("default");
    if (type.isPresent() && fallback.isPresent()) {
      checkFits(fallback.get(), type.get());
    }
    return new ColumnSetting(
        entry.key(),
        entry.textOrNull("type"),
        entry.textOrNull("from"),
        entry.textOrNull("expr"),
        fallback.map(ColumnsSection::value).orElse(null),
        entry.textOrNull("format"));
  }

  private static ColumnType type(Setting setting) {
    String text = setting.text();
    try {
      return ColumnTypes.parse(text);
    } catch (IllegalArgumentException e) {
      String reason = String.valueOf(e.getMessage());
      throw setting.error(
          reason.endsWith(".") || reason.endsWith("?")
              ? reason
              : "%s is not a type: %s. Write it as ClickHouse does.".formatted(text, reason));
    }
  }

  private static void checkFits(Setting fallback, ColumnType type) {
    try {
      type.write(new Bytes(0), value(fallback));
    } catch (BadValue e) {
      throw fallback.error("the default " + e.reason() + ". Change the default or the type.");
    }
  }

  /** All but a plain bool or integer stays text, which any type reads: 007 keeps its zeros. */
  private static Object value(Setting setting) {
    if (setting.isList()) {
      return setting.items().stream().map(ColumnsSection::value).toList();
    }
    String text = setting.exactText();
    if (setting.isUnquoted() && text.matches("true|false")) {
      return Boolean.valueOf(text);
    }
    if (setting.isUnquoted() && text.matches("0|-?[1-9][0-9]{0,17}")) {
      return Long.valueOf(text);
    }
    return text;
  }
}
