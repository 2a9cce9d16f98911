package io.millrace.connectors.row.expression;

import dev.cel.common.CelIssue;
import dev.cel.common.CelMutableAst;
import dev.cel.common.CelOptions;
import dev.cel.common.CelValidationException;
import dev.cel.common.ast.CelMutableExpr;
import dev.cel.common.navigation.CelNavigableMutableExpr;
import dev.cel.parser.CelParser;
import dev.cel.parser.CelParserFactory;
import dev.cel.parser.CelStandardMacro;
import java.util.List;
import java.util.regex.Pattern;

/** Turns text into a tree. */
final class Syntax {
  private static final int MOST_CHARACTERS = 20_000;
  private static final int MOST_DEPTH = 100;

  static final CelOptions OPTIONS =
      CelOptions.current()
          // It starts much sooner than the ANTLR parser.
          .enablePrattParser(true)
          // A column may be named `namespace` or `package`.
          .enableReservedIds(false)
          .enableHeterogeneousNumericComparisons(true)
          .maxExpressionCodePointSize(MOST_CHARACTERS)
          .maxParseRecursionDepth(MOST_DEPTH)
          .build();

  private static final CelParser PARSER =
      CelParserFactory.standardCelParserBuilder()
          .setOptions(OPTIONS)
          .setStandardMacros(CelStandardMacro.STANDARD_MACROS)
          .build();

  private static final Pattern SQL =
      Pattern.compile("(?i)\\b(and|or|not|is|like)\\b|<>|[^=!<>]=[^=]|\\bin\\s*\\(");

  private Syntax() {}

  static CelMutableAst parse(String text) {
    try {
      return CelMutableAst.fromCelAst(PARSER.parse(text).getAst());
    } catch (CelValidationException e) {
      CelIssue issue = e.getErrors().get(0);
      String hint =
          SQL.matcher(text).find()
              ? " This is CEL, not SQL: write ==, !=, &&, ||, !, x in [1, 2] and x == null."
              : "";
      throw new IllegalArgumentException(
          issue.getMessage().replaceAll("\\s+", " ") + place(issue) + "." + hint, e);
    }
  }

  /** Where in the expression an issue is, if it is anywhere. */
  static String place(CelIssue issue) {
    int line = issue.getSourceLocation().getLine();
    int column = issue.getSourceLocation().getColumn() + 1;
    if (line < 1) {
      return "";
    }
    return " (at character "
        + column
        + (line == 1 ? ")" : " of the expression's line " + line + ")");
  }

  static List<CelMutableExpr> children(CelMutableExpr expr) {
    return CelNavigableMutableExpr.fromExpr(expr)
        .children()
        .map(CelNavigableMutableExpr::expr)
        .toList();
  }
}
