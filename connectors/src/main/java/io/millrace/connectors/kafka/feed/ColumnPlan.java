package io.millrace.connectors.kafka.feed;

import io.millrace.connectors.row.Column;
import io.millrace.connectors.row.ColumnSetting;
import io.millrace.connectors.row.expression.Expression;
import io.millrace.connectors.row.type.BadValue;
import io.millrace.connectors.row.type.Bytes;
import io.millrace.connectors.row.type.ColumnType;
import io.millrace.connectors.row.type.ColumnTypes;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Where one column's value comes from.
 *
 * @param path the field's name, after those of the objects around it; unused with an expression
 * @param fallback the default, as a row holds it
 */
public record ColumnPlan(
    String name,
    ColumnType type,
    List<String> path,
    ValueFormat format,
    byte @Nullable [] fallback,
    @Nullable Expression expression) {
  private static final Pattern DOT = Pattern.compile("(?<!\\\\)\\.");

  static Column columnOf(ColumnSetting setting) {
    String type = setting.type();
    if (type == null) {
      throw new IllegalArgumentException("it has no type. Give it a ClickHouse type.");
    }
    ColumnTypes.parse(type);
    return new Column(setting.name(), type);
  }

  static ColumnPlan of(
      ColumnSetting setting, ColumnType type, Function<String, Expression> compiler) {
    String expr = setting.expr();
    if (expr != null && (setting.from() != null || setting.format() != null)) {
      throw new IllegalArgumentException(
          "`from` and `format` describe a field, and `expr` reads none. Keep one or the other.");
    }
    return new ColumnPlan(
        setting.name(),
        type,
        pathOf(setting),
        ValueFormat.parse(setting.format(), type),
        encode(setting.fallback(), type),
        expr == null ? null : compiler.apply(expr));
  }

  private static List<String> pathOf(ColumnSetting setting) {
    String from = setting.from();
    if (from == null) {
      return List.of(setting.name());
    }
    List<String> path =
        Stream.of(DOT.split(from, -1)).map(name -> name.replace("\\.", ".")).toList();
    if (path.contains("")) {
      throw new IllegalArgumentException(
          "the path \"" + from + "\" has an empty name. Write a dot within a name as \\.");
    }
    return path;
  }

  private static byte @Nullable [] encode(@Nullable Object fallback, ColumnType type) {
    if (fallback == null) {
      return null;
    }
    Bytes out = new Bytes(0);
    try {
      type.write(out, fallback);
    } catch (BadValue e) {
      throw new IllegalArgumentException(
          "the default " + e.reason() + ". Change the default or the type.", e);
    }
    return out.toArray();
  }
}
