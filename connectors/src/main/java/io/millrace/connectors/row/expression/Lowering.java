package io.millrace.connectors.row.expression;

import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import dev.cel.common.CelMutableAst;
import dev.cel.common.CelMutableSource;
import dev.cel.common.Operator;
import dev.cel.common.ast.CelConstant;
import dev.cel.common.ast.CelExpr.ExprKind.Kind;
import dev.cel.common.ast.CelMutableExpr;
import dev.cel.common.ast.CelMutableExpr.CelMutableCall;
import dev.cel.common.ast.CelMutableExpr.CelMutableComprehension;
import dev.cel.common.ast.CelMutableExpr.CelMutableIdent;
import dev.cel.runtime.CelEvaluationException;
import dev.cel.runtime.Program;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Rewrites a checked tree to call {@link Functions}, and plans it. What no row can change, such as
 * a list of literals, a timestamp or a pattern, is worked out here, once.
 */
final class Lowering {
  private static final String AND = Operator.LOGICAL_AND.getFunction();
  private static final String OR = Operator.LOGICAL_OR.getFunction();
  private static final String NOT = Operator.LOGICAL_NOT.getFunction();
  private static final String IF = Operator.CONDITIONAL.getFunction();
  private static final String ACCUMULATOR = "@result";
  private static final Set<String> NEVER_NULL =
      Set.of(AND, OR, "_==_", "_!=_", "_<_", "_<=_", "_>_", "_>=_", "@in");

  private final CelMutableSource source;
  private final Map<String, Object> constants = new HashMap<>();

  Lowering(CelMutableSource source) {
    this.source = source;
  }

  /** The values of the names that stand for what was worked out. */
  Map<String, Object> constants() {
    return constants;
  }

  Program plan(CelMutableExpr root) {
    try {
      lower(root);
      return program(root);
    } catch (CelEvaluationException e) {
      throw new IllegalArgumentException("it fails on any row: " + Functions.reason(e) + ".", e);
    } catch (PatternSyntaxException e) {
      throw new IllegalArgumentException("the pattern is not RE2: " + e.getDescription() + ".", e);
    }
  }

  private Program program(CelMutableExpr expr) throws CelEvaluationException {
    return Planner.plan(CelMutableAst.of(expr, source).toParsedAst());
  }

  private void lower(CelMutableExpr expr) throws CelEvaluationException {
    if (expr.getKind() == Kind.COMPREHENSION) {
      CelMutableComprehension loop = expr.comprehension();
      lower(loop.iterRange());
      wrap(loop.iterRange(), Functions.boundName(Functions.OR_EMPTY, 1));
      lower(loop.loopCondition());
      lower(loop.loopStep());
      lower(loop.result());
      return;
    }
    if (expr.getKind() == Kind.CALL) {
      pushNotDown(expr);
      lowerCall(expr);
    } else {
      for (CelMutableExpr child : Syntax.children(expr)) {
        lower(child);
      }
    }
    if ((expr.getKind() == Kind.CALL || expr.getKind() == Kind.LIST)
        && Syntax.children(expr).stream().allMatch(this::isConstant)) {
      replace(expr, Values.toCel(program(expr).eval(constants)));
    }
  }

  /**
   * {@code &&} and {@code ||} take null as false. With no {@code !} above them, that keeps the same
   * rows as SQL's three-valued logic, and they still short-circuit.
   */
  private static void pushNotDown(CelMutableExpr expr) {
    while (calls(expr, NOT) && calls(expr.call().args().get(0), NOT)) {
      CelMutableExpr inner = expr.call().args().get(0).call().args().get(0);
      if (inner.getKind() != Kind.CALL) {
        return;
      }
      expr.setCall(inner.call());
    }
    if (!calls(expr, NOT)) {
      return;
    }
    CelMutableExpr operand = expr.call().args().get(0);
    if (calls(operand, AND) || calls(operand, OR)) {
      operand.call().args().forEach(side -> wrap(side, NOT));
      expr.setCall(CelMutableCall.create(calls(operand, AND) ? OR : AND, operand.call().args()));
    }
  }

  private void lowerCall(CelMutableExpr expr) throws CelEvaluationException {
    String function = expr.call().function();
    List<CelMutableExpr> arguments = new ArrayList<>();
    expr.call().target().ifPresent(arguments::add);
    arguments.addAll(expr.call().args());
    int conditions = function.equals(IF) ? 1 : function.equals(AND) || function.equals(OR) ? 2 : 0;
    for (int i = 0; i < arguments.size(); i++) {
      CelMutableExpr argument = arguments.get(i);
      boolean guarded = i < conditions && mayBeNull(argument);
      lower(argument);
      if (guarded) {
        wrap(argument, Functions.boundName(Functions.IS_TRUE, 1));
      }
    }
    CelMutableExpr last = arguments.get(arguments.size() - 1);
    if (function.equals("matches")
        && last.getKind() == Kind.CONSTANT
        && last.constant().getKind() == CelConstant.Kind.STRING_VALUE) {
      replace(last, Pattern.compile(last.constant().stringValue()));
    }
    expr.setCall(CelMutableCall.create(Functions.boundName(function, arguments.size()), arguments));
  }

  private static boolean mayBeNull(CelMutableExpr expr) {
    return expr.getKind() == Kind.CALL
        ? !NEVER_NULL.contains(expr.call().function())
        : !isAccumulator(expr);
  }

  private static boolean isAccumulator(CelMutableExpr expr) {
    return expr.getKind() == Kind.IDENT && expr.ident().name().equals(ACCUMULATOR);
  }

  private static boolean calls(CelMutableExpr expr, String function) {
    return expr.getKind() == Kind.CALL && expr.call().function().equals(function);
  }

  private static void wrap(CelMutableExpr expr, String function) {
    expr.setCall(CelMutableCall.create(function, CelMutableExpr.newInstance(expr)));
  }

  private boolean isConstant(CelMutableExpr expr) {
    return expr.getKind() == Kind.CONSTANT
        || (expr.getKind() == Kind.IDENT && constants.containsKey(expr.ident().name()));
  }

  private void replace(CelMutableExpr expr, Object value) {
    String name = "#" + constants.size();
    constants.put(name, value);
    expr.setIdent(CelMutableIdent.create(name));
  }
}
