package io.millrace.connectors.row.expression;

import dev.cel.checker.CelCheckerBuilder;
import dev.cel.common.CelIssue;
import dev.cel.common.CelMutableAst;
import dev.cel.common.CelValidationException;
import dev.cel.common.CelVarDecl;
import dev.cel.common.ast.CelConstant;
import dev.cel.common.ast.CelExpr.ExprKind.Kind;
import dev.cel.common.ast.CelMutableExpr;
import dev.cel.common.ast.CelMutableExpr.CelMutableIdent;
import dev.cel.common.types.CelKind;
import dev.cel.common.types.CelType;
import dev.cel.common.types.CelTypes;
import dev.cel.common.types.ListType;
import dev.cel.common.types.SimpleType;
import dev.cel.compiler.CelCompilerFactory;
import dev.cel.extensions.CelStringCompilerLibrary;
import io.millrace.connectors.row.type.ArrayType;
import io.millrace.connectors.row.type.ColumnType;
import io.millrace.connectors.row.type.Names;
import io.millrace.connectors.row.type.TimeType;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Finds type mistakes. CEL's checker keeps its kinds of number apart, and null from most types. So
 * it is shown a copy of the tree in which every number is an int and null is dynamic.
 */
final class TypeCheck {
  private static final String NULL = "@null";
  private static final Set<String> OTHER_NUMBERS = Set.of("double", "uint");
  private static final Pattern NO_OVERLOAD =
      Pattern.compile("no matching overload for '(.+?)' applied to '(.+?)'");
  private static final Pattern UNDECLARED = Pattern.compile("undeclared reference to '(.+?)'");

  private TypeCheck() {}

  static CelType typeOf(ColumnType column) {
    ColumnType type = column.notNull();
    if (type instanceof ArrayType array) {
      return ListType.create(typeOf(array.element()));
    }
    if (type instanceof TimeType) {
      return SimpleType.TIMESTAMP;
    }
    String name = type.name();
    if (name.matches("(U?Int|Float|Decimal).*")) {
      return SimpleType.INT;
    }
    return switch (name) {
      case "Bool" -> SimpleType.BOOL;
      case "String", "UUID" -> SimpleType.STRING;
      default -> SimpleType.DYN;
    };
  }

  static void check(CelMutableAst ast, List<CelType> slots, CelKind wanted) {
    CelCheckerBuilder checker =
        CelCompilerFactory.standardCelCheckerBuilder()
            .setOptions(Syntax.OPTIONS)
            .addFunctionDeclarations(CelStringCompilerLibrary.strings().functions())
            .addVarDeclarations(CelVarDecl.newVarDeclaration(NULL, SimpleType.DYN));
    for (int slot = 0; slot < slots.size(); slot++) {
      checker.addVarDeclarations(CelVarDecl.newVarDeclaration(Slots.name(slot), slots.get(slot)));
    }
    CelMutableExpr copy = CelMutableExpr.newInstance(ast.expr());
    loosen(copy);
    CelType result;
    try {
      result =
          checker
              .build()
              .check(CelMutableAst.of(copy, ast.source()).toParsedAst(true))
              .getAst()
              .getResultType();
    } catch (CelValidationException e) {
      throw new IllegalArgumentException(explain(e.getErrors().get(0)), e);
    }
    if (wanted != CelKind.DYN && result.kind() != CelKind.DYN && result.kind() != wanted) {
      throw new IllegalArgumentException(
          "a filter must give true or false, and this gives a %s. Compare it with something."
              .formatted(plain(CelTypes.format(result))));
    }
  }

  private static void loosen(CelMutableExpr expr) {
    Syntax.children(expr).forEach(TypeCheck::loosen);
    if (expr.getKind() == Kind.CONSTANT) {
      switch (expr.constant().getKind()) {
        case NULL_VALUE -> expr.setIdent(CelMutableIdent.create(NULL));
        case DOUBLE_VALUE, UINT64_VALUE -> expr.setConstant(CelConstant.ofValue(0L));
        default -> {}
      }
    } else if (expr.getKind() == Kind.CALL && OTHER_NUMBERS.contains(expr.call().function())) {
      expr.call().setFunction("int");
    }
  }

  private static String explain(CelIssue issue) {
    Matcher overload = NO_OVERLOAD.matcher(issue.getMessage());
    if (overload.find()) {
      return "\"%s\" does not take %s%s. Mend the value, or convert it with int(), double(), string() or timestamp()."
          .formatted(
              Functions.spelling(overload.group(1)), plain(overload.group(2)), Syntax.place(issue));
    }
    Matcher undeclared = UNDECLARED.matcher(issue.getMessage());
    if (undeclared.find()) {
      String name = undeclared.group(1);
      return "there is no function \"%s\". %s"
          .formatted(name, Names.suggest(name, Functions.names()));
    }
    return plain(issue.getMessage()) + Syntax.place(issue) + ".";
  }

  private static String plain(String types) {
    return types
        .replaceAll("\\bint\\b", "number")
        .replace("google.protobuf.Timestamp", "timestamp")
        .replace("google.protobuf.Duration", "duration");
  }
}
