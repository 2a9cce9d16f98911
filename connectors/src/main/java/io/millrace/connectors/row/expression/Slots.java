package io.millrace.connectors.row.expression;

import dev.cel.common.ast.CelExpr.ExprKind.Kind;
import dev.cel.common.ast.CelMutableExpr;
import dev.cel.common.ast.CelMutableExpr.CelMutableCall;
import dev.cel.common.ast.CelMutableExpr.CelMutableComprehension;
import io.millrace.connectors.row.type.Names;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Renames the variables of a tree to their places in the array of values. So a value is found
 * without a map, and a column may have a name that CEL uses, such as {@code type}.
 */
final class Slots {
  private static final char MARK = '$';
  private static final Set<String> TYPE_NAMES =
      Set.of("bool", "bytes", "double", "int", "list", "map", "null_type", "string", "uint");

  private final Set<String> declared;
  private final List<String> read = new ArrayList<>();

  private Slots(Set<String> declared) {
    this.declared = declared;
  }

  /** Returns the variables that the tree reads, in the order of their slots. */
  static List<String> assign(CelMutableExpr root, Set<String> declared) {
    Slots slots = new Slots(declared);
    slots.visit(root, Set.of());
    return List.copyOf(slots.read);
  }

  static String name(int slot) {
    return MARK + Integer.toString(slot);
  }

  /**
   * Returns -1 for any other name. The runtime asks for {@code a.b} before it asks for {@code a}.
   */
  static int indexOf(String name) {
    return name.charAt(0) == MARK && name.indexOf('.') < 0
        ? Integer.parseInt(name, 1, name.length(), 10)
        : -1;
  }

  private void visit(CelMutableExpr expr, Set<String> local) {
    if (expr.getKind() == Kind.IDENT) {
      if (!local.contains(expr.ident().name())) {
        expr.ident().setName(resolve(expr.ident().name()));
      }
    } else if (expr.getKind() == Kind.COMPREHENSION) {
      CelMutableComprehension loop = expr.comprehension();
      Set<String> inner = new HashSet<>(local);
      inner.addAll(List.of(loop.iterVar(), loop.accuVar()));
      visit(loop.iterRange(), local);
      visit(loop.loopStep(), inner);
    } else {
      if (expr.getKind() == Kind.CALL && isQuote(expr.call())) {
        expr.setCall(CelMutableCall.create("strings.quote", expr.call().args()));
      }
      Syntax.children(expr).forEach(child -> visit(child, local));
    }
  }

  /** The one function with a namespace, which parses as a method of a variable. */
  private static boolean isQuote(CelMutableCall call) {
    return call.function().equals("quote")
        && call.target()
            .filter(on -> on.getKind() == Kind.IDENT && on.ident().name().equals("strings"))
            .isPresent();
  }

  private String resolve(String name) {
    if (declared.contains(name)) {
      if (!read.contains(name)) {
        read.add(name);
      }
      return name(read.indexOf(name));
    }
    if (TYPE_NAMES.contains(name)) {
      return name;
    }
    List<String> valid = new ArrayList<>(declared);
    valid.sort(null);
    valid.addAll(List.of("null", "true", "false"));
    throw new IllegalArgumentException(
        "there is no column \"" + name + "\". " + Names.suggest(name, valid));
  }
}
