package io.millrace.connectors.row.expression;

import com.google.common.collect.ImmutableSet;
import dev.cel.common.CelAbstractSyntaxTree;
import dev.cel.common.CelContainer;
import dev.cel.common.types.DefaultTypeProvider;
import dev.cel.common.values.CelValueConverter;
import dev.cel.runtime.CelAsyncEvaluationOptions;
import dev.cel.runtime.CelEvaluationException;
import dev.cel.runtime.DefaultDispatcher;
import dev.cel.runtime.Program;
import dev.cel.runtime.planner.ProgramPlanner;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.Optional;

/**
 * CEL's planner, put together without protobuf. The stock runtime loads its descriptors at the
 * start, and then spends most of each row asking whether a value is a message.
 */
final class Planner {
  private static final ProgramPlanner PLANNER =
      ProgramPlanner.newPlanner(
          DefaultTypeProvider.getInstance(),
          (message, fields) -> Optional.empty(),
          dispatcher(),
          new Converter(),
          CelContainer.ofName(""),
          Syntax.OPTIONS,
          ImmutableSet.of(),
          Functions.EQUALITY,
          CelAsyncEvaluationOptions.defaultOptions(),
          null);

  private Planner() {}

  static Program plan(CelAbstractSyntaxTree ast) throws CelEvaluationException {
    return PLANNER.plan(ast);
  }

  private static DefaultDispatcher dispatcher() {
    DefaultDispatcher.Builder dispatcher = DefaultDispatcher.newBuilder();
    Functions.bindings()
        .forEach((name, function) ->
            dispatcher.addOverload(
                name, name, function.getArgTypes(), function.isStrict(), function.getDefinition()));
    return dispatcher.build();
  }

  /** Leaves alone what {@link Values#toCel} gives, which is in CEL's form all the way down. */
  private static final class Converter extends CelValueConverter {
    @Override
    public Object toRuntimeValue(Object value) {
      return isReady(value) ? value : super.toRuntimeValue(value);
    }

    @Override
    public Object maybeUnwrap(Object value) {
      return isReady(value) ? value : super.maybeUnwrap(value);
    }

    private static boolean isReady(Object value) {
      return Values.isScalar(value) || value instanceof ArrayList || value instanceof LinkedHashMap;
    }
  }
}
