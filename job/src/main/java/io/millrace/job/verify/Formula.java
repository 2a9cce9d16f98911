package io.millrace.job.verify;

import static java.util.Objects.requireNonNull;

import io.millrace.connectors.postgres.catalog.SourceColumn;
import io.millrace.connectors.postgres.catalog.SourceTable;
import io.millrace.connectors.postgres.type.PostgresType;
import io.millrace.connectors.row.expression.Expression;
import io.millrace.connectors.row.type.ColumnType;
import io.millrace.connectors.row.type.ColumnTypes;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A CEL expression on a source table's columns, each as the type that expressions see it in. */
record Formula(Expression expression, List<SourceColumn> inputs, List<ColumnType> types) {
  static Formula of(String text, SourceTable source) {
    Map<String, ColumnType> types = new LinkedHashMap<>();
    for (SourceColumn column : source.columns()) {
      types.put(column.name(), ColumnTypes.parse(PostgresType.forExpression(column).nearest()));
    }
    Expression expression = Expression.compile(text, types);
    List<String> names = expression.variables();
    return new Formula(
        expression,
        names.stream().map(name -> requireNonNull(source.column(name))).toList(),
        names.stream().map(name -> requireNonNull(types.get(name))).toList());
  }
}
