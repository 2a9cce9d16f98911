package io.millrace.connectors.postgres.feed;

import io.millrace.connectors.postgres.catalog.SourceColumn;
import io.millrace.connectors.postgres.catalog.SourceTable;
import io.millrace.connectors.postgres.type.PostgresType;
import io.millrace.connectors.row.Column;
import io.millrace.connectors.row.ColumnSetting;
import io.millrace.connectors.row.expression.Expression;
import io.millrace.connectors.row.type.BadValue;
import io.millrace.connectors.row.type.Bytes;
import io.millrace.connectors.row.type.ColumnTypes;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A column of the fed table, and where its value comes from: an input, a formula, or neither for
 * NULL.
 *
 * @param fallback the value that stands for NULL, in RowBinary form
 * @param choice the type or the mask that the user gave, if any
 */
record Output(
    Column column,
    @Nullable Input input,
    @Nullable Formula formula,
    byte @Nullable [] fallback,
    @Nullable String choice) {

  static Output of(ColumnSetting setting, SourceTable source) {
    if (setting.format() != null) {
      throw new IllegalArgumentException(
          "`format` is for the text of Kafka records. Convert this column with `expr`");
    }
    String type = setting.type();
    String expr = setting.expr();
    if (expr != null) {
      if (type == null) {
        throw new IllegalArgumentException("an `expr` needs a `type`. Add one");
      }
      Formula formula = Formula.of(expr, source, Expression::compile);
      return new Output(
          new Column(setting.name(), type), null, formula, fallback(setting, type), type);
    }
    SourceColumn column = source.column(setting.source());
    if (column == null) {
      throw new IllegalArgumentException(source.noSuchColumn(setting.source()));
    }
    PostgresType read = type == null ? PostgresType.of(column) : PostgresType.of(column, type);
    return new Output(
        new Column(setting.name(), read.nearest()),
        new Input(column, read),
        null,
        fallback(setting, read.nearest()),
        type);
  }

  private static byte @Nullable [] fallback(ColumnSetting setting, String type) {
    if (setting.fallback() == null) {
      return null;
    }
    Bytes value = new Bytes(16);
    try {
      ColumnTypes.parse(type).write(value, setting.fallback());
    } catch (BadValue e) {
      throw new IllegalArgumentException(
          "the default " + e.reason() + ". Change it, or the type", e);
    }
    return value.toArray();
  }

  List<Input> inputs() {
    return formula != null ? formula.inputs() : Stream.ofNullable(input).toList();
  }

  /** Whether the user asked for anything but the source's values in their nearest type. */
  boolean isAdjusted() {
    return fallback != null || choice != null;
  }

  /** Where its values come from, with no name of a column that could be renamed. */
  String origin() {
    String source = formula != null ? formula.origin() : input == null ? "" : input.origin();
    return source + " " + choice + " " + Arrays.toString(fallback);
  }

  boolean copies(String sourceColumn) {
    return input != null && input.column().name().equals(sourceColumn);
  }
}
