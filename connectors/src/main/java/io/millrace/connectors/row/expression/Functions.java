package io.millrace.connectors.row.expression;

import static io.millrace.connectors.row.expression.Values.NULL;
import static io.millrace.connectors.row.expression.Values.isNull;

import com.google.common.base.Throwables;
import com.google.re2j.Pattern;
import dev.cel.common.Operator;
import dev.cel.common.types.DefaultTypeProvider;
import dev.cel.common.types.SimpleType;
import dev.cel.common.types.TypeType;
import dev.cel.common.values.CelValueConverter;
import dev.cel.extensions.CelStringRuntimeLibrary;
import dev.cel.runtime.CelEvaluationException;
import dev.cel.runtime.CelFunctionBinding;
import dev.cel.runtime.CelFunctionOverload;
import dev.cel.runtime.CelStandardFunctions;
import dev.cel.runtime.InternalCelFunctionBinding;
import dev.cel.runtime.RuntimeEquality;
import dev.cel.runtime.RuntimeHelpers;
import dev.cel.runtime.TypeResolver;
import io.millrace.connectors.row.expression.Numbers.Arithmetic;
import io.millrace.connectors.row.type.BadValue;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.DoublePredicate;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * CEL's functions, taught about null and decimals. Each is bound under its name and its number of
 * arguments, and leaves to CEL's own overloads whatever it has nothing to say about.
 */
@SuppressWarnings("Immutable") // The lambdas close over what never changes after the constructor.
final class Functions {
  /** Of one argument: false for null. */
  static final String IS_TRUE = "@is_true";

  /** Of one argument: an empty list for null. */
  static final String OR_EMPTY = "@or_empty";

  static final RuntimeEquality EQUALITY =
      RuntimeEquality.create(RuntimeHelpers.create(), Syntax.OPTIONS);
  private static final Functions ALL = new Functions();

  private final Set<String> names = new TreeSet<>();
  private final Map<String, List<CelFunctionBinding>> stock = new HashMap<>();
  private final Map<String, CelFunctionBinding> bindings = new HashMap<>();

  private Functions() {
    CelStandardFunctions.newBuilder()
        .build()
        .newFunctionBindings(EQUALITY, Syntax.OPTIONS)
        .forEach(this::adopt);
    CelStringRuntimeLibrary.strings().newFunctionBindings().forEach(this::adopt);
    bindComparisons();
    bindArithmetic();
    CelFunctionOverload matches = stock("matches", 2);
    binary(
        "matches",
        (a, b) ->
            a instanceof String text && b instanceof Pattern pattern
                ? pattern.matcher(text).find()
                : matches.apply(new Object[] {a, b}));
    TypeResolver types =
        TypeResolver.create(
            DefaultTypeProvider.getInstance(), CelValueConverter.getDefaultInstance());
    unary(
        "type",
        a ->
            types.resolveObjectType(
                a instanceof BigDecimal ? 0.0 : a, TypeType.create(SimpleType.DYN)));
    unary(IS_TRUE, a -> isNull(a) ? false : a);
    unary(OR_EMPTY, a -> isNull(a) ? List.of() : a);
  }

  static Map<String, CelFunctionBinding> bindings() {
    return ALL.bindings;
  }

  /** The functions that a user calls by name. */
  static Set<String> names() {
    return ALL.names;
  }

  /** The name under which the runtime has a function. */
  static String boundName(String function, int arity) {
    String id = id(function, arity);
    return ALL.bindings.containsKey(id) ? id : function;
  }

  /** An operator or a function as a user writes it. */
  static String spelling(String function) {
    return function.replaceAll("^[_@]|_$", "").replace("_]", "]").replace("?_:", "?:");
  }

  static String reason(CelEvaluationException failure) {
    return String.valueOf(Throwables.getRootCause(failure).getMessage())
        .replaceAll("^evaluation error[^ ]*( at \\S+)? ", "")
        .replaceAll("\\s+", " ");
  }

  private static String id(String function, int arity) {
    return function + "/" + arity;
  }

  private void adopt(CelFunctionBinding overload) {
    String function =
        overload instanceof InternalCelFunctionBinding named
            ? named.getFunctionName()
            : overload.getOverloadId();
    if (!overload.isStrict()) {
      bindings.put(function, overload);
      return;
    }
    int arity = overload.getArgTypes().size();
    String id = id(function, arity);
    stock.computeIfAbsent(id, unused -> new ArrayList<>()).add(overload);
    bindings.put(
        id,
        CelFunctionBinding.from(
            id, Collections.nCopies(arity, Object.class), stock(function, arity)));
    if (Character.isLetter(function.charAt(0))) {
      names.add(function);
    }
  }

  /** CEL's own function, but null if an argument is. */
  private CelFunctionOverload stock(String function, int arity) {
    List<CelFunctionBinding> overloads = stock.getOrDefault(id(function, arity), List.of());
    return arguments -> {
      for (Object argument : arguments) {
        if (isNull(argument)) {
          return NULL;
        }
      }
      for (CelFunctionBinding overload : overloads) {
        if (CelFunctionOverload.canHandle(arguments, overload.getArgTypes(), true)) {
          return overload.getDefinition().apply(arguments);
        }
      }
      throw new BadValue("\"" + spelling(function) + "\" does not take values of these types");
    };
  }

  private void bindComparisons() {
    binary(Operator.EQUALS.getFunction(), Functions::same);
    binary(Operator.NOT_EQUALS.getFunction(), (a, b) -> !same(a, b));
    order(Operator.LESS, sign -> sign < 0);
    order(Operator.LESS_EQUALS, sign -> sign <= 0);
    order(Operator.GREATER, sign -> sign > 0);
    order(Operator.GREATER_EQUALS, sign -> sign >= 0);
    CelFunctionOverload in = stock(Operator.IN.getFunction(), 2);
    binary(
        Operator.IN.getFunction(),
        (a, b) -> {
          if (isNull(a) || isNull(b)) {
            return false;
          }
          return b instanceof List<?> list ? contains(list, a) : in.apply(new Object[] {a, b});
        });
  }

  private void order(Operator operator, DoublePredicate holds) {
    CelFunctionOverload other = stock(operator.getFunction(), 2);
    binary(
        operator.getFunction(),
        (a, b) -> {
          if (a instanceof Number x && b instanceof Number y) {
            return holds.test(Numbers.compare(x, y));
          }
          return isNull(a) || isNull(b) ? false : other.apply(new Object[] {a, b});
        });
  }

  private static boolean contains(List<?> list, Object value) {
    for (int i = 0; i < list.size(); i++) {
      if (same(value, list.get(i))) {
        return true;
      }
    }
    return false;
  }

  private static boolean same(Object a, Object b) {
    if (a instanceof Number x && b instanceof Number y) {
      return Numbers.compare(x, y) == 0;
    }
    if (a instanceof String || isNull(a) || isNull(b)) {
      return a.equals(b);
    }
    if (a instanceof List<?> x && b instanceof List<?> y) {
      return x.size() == y.size()
          && IntStream.range(0, x.size()).allMatch(i -> same(x.get(i), y.get(i)));
    }
    return EQUALITY.objectEquals(a, b);
  }

  private void bindArithmetic() {
    for (Arithmetic arithmetic : Arithmetic.values()) {
      String function = Operator.valueOf(arithmetic.name()).getFunction();
      CelFunctionOverload other = stock(function, 2);
      binary(
          function,
          (a, b) ->
              a instanceof Number x
                      && b instanceof Number y
                      && !(a instanceof Long && b instanceof Long)
                  ? arithmetic.apply(x, y)
                  : other.apply(new Object[] {a, b}));
    }
    onDecimal(Operator.NEGATE.getFunction(), BigDecimal::negate);
    onDecimal("int", Numbers::toLong);
    onDecimal("double", BigDecimal::doubleValue);
    onDecimal("string", Numbers::toText);
  }

  private void onDecimal(String function, Function<BigDecimal, Object> definition) {
    CelFunctionOverload other = stock(function, 1);
    unary(
        function,
        a ->
            a instanceof BigDecimal value
                ? definition.apply(value)
                : other.apply(new Object[] {a}));
  }

  private void unary(String function, CelFunctionOverload.Unary<Object> definition) {
    String id = id(function, 1);
    bindings.put(id, CelFunctionBinding.from(id, Object.class, definition));
  }

  private void binary(String function, CelFunctionOverload.Binary<Object, Object> definition) {
    String id = id(function, 2);
    bindings.put(id, CelFunctionBinding.from(id, Object.class, Object.class, definition));
  }
}
