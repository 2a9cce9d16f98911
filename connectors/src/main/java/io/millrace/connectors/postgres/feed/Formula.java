package io.millrace.connectors.postgres.feed;

import static java.util.Objects.requireNonNull;

import io.millrace.connectors.postgres.catalog.SourceColumn;
import io.millrace.connectors.postgres.catalog.SourceTable;
import io.millrace.connectors.postgres.type.PostgresType;
import io.millrace.connectors.row.expression.Expression;
import io.millrace.connectors.row.type.ColumnType;
import io.millrace.connectors.row.type.ColumnTypes;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A CEL expression on a source table's columns. */
record Formula(String text, Expression expression, List<Input> inputs) {
  interface Compiler {
    Expression compile(String text, Map<String, ColumnType> variables);
  }

  String origin() {
    return text + inputs.stream().map(Input::origin).toList();
  }

  static Formula of(String text, SourceTable source, Compiler compiler) {
    Map<String, Input> inputs = new HashMap<>();
    Map<String, ColumnType> types = new LinkedHashMap<>();
    for (SourceColumn column : source.columns()) {
      PostgresType type = PostgresType.forExpression(column);
      inputs.put(column.name(), new Input(column, type));
      types.put(column.name(), ColumnTypes.parse(type.nearest()));
    }
    Expression expression = compiler.compile(text, types);
    return new Formula(
        text,
        expression,
        expression.variables().stream().map(name -> requireNonNull(inputs.get(name))).toList());
  }
}
