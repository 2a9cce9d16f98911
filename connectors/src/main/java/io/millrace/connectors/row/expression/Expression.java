package io.millrace.connectors.row.expression;

import dev.cel.common.CelMutableAst;
import dev.cel.common.types.CelKind;
import dev.cel.common.types.CelType;
import dev.cel.common.types.SimpleType;
import dev.cel.runtime.CelEvaluationException;
import dev.cel.runtime.CelVariableResolver;
import dev.cel.runtime.Program;
import io.millrace.connectors.row.type.BadValue;
import io.millrace.connectors.row.type.ColumnType;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A compiled CEL expression on the columns of a row. It is safe for many threads.
 *
 * <p>NULL is {@code null}. It equals only itself, {@code <} and the like and {@code in} are false
 * for it, and any other function of it is null. Integers, floats and decimals mix freely.
 *
 * <p>The factories throw {@link IllegalArgumentException} with one line that a user can read.
 */
public final class Expression {
  private final List<String> variables;
  private final Map<String, Object> constants;
  private final Program program;

  private Expression(List<String> variables, CelMutableAst ast) {
    Lowering lowering = new Lowering(ast.source());
    this.variables = variables;
    this.program = lowering.plan(ast.expr());
    this.constants = lowering.constants();
  }

  public static Expression compile(String text, Map<String, ColumnType> variables) {
    return compile(text, variables, Set.of());
  }

  /**
   * Compiles with further variables, whose types are known only when a row comes. Their values may
   * also be a {@link Map} with string keys, as a JSON object is. A column hides one of its name.
   */
  public static Expression compile(
      String text, Map<String, ColumnType> variables, Set<String> dynamic) {
    return build(text, declare(variables, dynamic), CelKind.DYN);
  }

  /** Compiles an expression that must give a bool. */
  public static Expression compileFilter(String text, Map<String, ColumnType> variables) {
    return compileFilter(text, variables, Set.of());
  }

  public static Expression compileFilter(
      String text, Map<String, ColumnType> variables, Set<String> dynamic) {
    return build(text, declare(variables, dynamic), CelKind.BOOL);
  }

  private static Map<String, CelType> declare(Map<String, ColumnType> typed, Set<String> dynamic) {
    Map<String, CelType> declared = new LinkedHashMap<>();
    typed.forEach((name, type) -> declared.put(name, TypeCheck.typeOf(type)));
    dynamic.forEach(name -> declared.putIfAbsent(name, SimpleType.DYN));
    return declared;
  }

  private static Expression build(String text, Map<String, CelType> declared, CelKind result) {
    CelMutableAst ast = Syntax.parse(text);
    List<String> read = Slots.assign(ast.expr(), declared.keySet());
    TypeCheck.check(ast, read.stream().map(declared::get).toList(), result);
    return new Expression(read, ast);
  }

  /** The variables that it reads, in the order in which it wants their values. */
  public List<String> variables() {
    return variables;
  }

  /**
   * Takes values as {@link ColumnType#read} gives them, and gives one for {@link ColumnType#write}.
   *
   * @throws BadValue if there is no result, as after a division by zero
   */
  public @Nullable Object evaluate(@Nullable Object[] values) {
    CelVariableResolver resolver =
        name -> {
          int slot = Slots.indexOf(name);
          return Optional.ofNullable(slot < 0 ? constants.get(name) : Values.toCel(values[slot]));
        };
    try {
      return Values.fromCel(program.eval(resolver));
    } catch (CelEvaluationException e) {
      throw new BadValue("the expression failed: " + Functions.reason(e));
    }
  }

  /** Whether the result is true. Null is not. */
  public boolean test(@Nullable Object[] values) {
    Object result = evaluate(values);
    if (result == null || result instanceof Boolean) {
      return Boolean.TRUE.equals(result);
    }
    throw new BadValue("the filter gave a value that is neither true nor false");
  }
}
