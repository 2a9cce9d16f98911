package io.millrace.connectors.row.expression;

import io.millrace.connectors.row.type.BadValue;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.function.BinaryOperator;
import java.util.function.DoubleBinaryOperator;

/**
 * Numbers of mixed kinds. Beside a decimal, a double counts as the digits that it prints as, so
 * that {@code price == 9.99} holds.
 */
final class Numbers {
  /** Twice the digits of the widest Decimal: a product is exact, and 1e999999999 + 1 is cheap. */
  private static final MathContext EXACT = new MathContext(152);

  /** An operator on two numbers, of which one at least is not an integer. */
  enum Arithmetic {
    ADD((a, b) -> a + b, (a, b) -> a.add(b, EXACT)),
    SUBTRACT((a, b) -> a - b, (a, b) -> a.subtract(b, EXACT)),
    MULTIPLY((a, b) -> a * b, (a, b) -> a.multiply(b, EXACT)),
    DIVIDE((a, b) -> a / b, (a, b) -> a.divide(b, MathContext.DECIMAL128)),
    MODULO((a, b) -> a % b, (a, b) -> a.remainder(b, EXACT));

    @SuppressWarnings("ImmutableEnumChecker")
    private final DoubleBinaryOperator doubles;

    @SuppressWarnings("ImmutableEnumChecker")
    private final BinaryOperator<BigDecimal> decimals;

    Arithmetic(DoubleBinaryOperator doubles, BinaryOperator<BigDecimal> decimals) {
      this.doubles = doubles;
      this.decimals = decimals;
    }

    Number apply(Number a, Number b) {
      if ((a instanceof BigDecimal || b instanceof BigDecimal) && isFinite(a) && isFinite(b)) {
        try {
          return decimals.apply(decimal(a), decimal(b));
        } catch (ArithmeticException e) {
          throw new BadValue(String.valueOf(e.getMessage()));
        }
      }
      return doubles.applyAsDouble(a.doubleValue(), b.doubleValue());
    }
  }

  private Numbers() {}

  /** Below, at or above zero as {@code a} is to {@code b}; NaN if either is NaN. */
  static double compare(Number a, Number b) {
    if (a instanceof Long x && b instanceof Long y) {
      return Long.compare(x, y);
    }
    if (isDouble(a) && isDouble(b)) {
      return a.doubleValue() == b.doubleValue() ? 0 : a.doubleValue() - b.doubleValue();
    }
    if (!isFinite(a) || !isFinite(b)) {
      return isFinite(a) ? -b.doubleValue() : a.doubleValue();
    }
    return decimal(a).compareTo(decimal(b));
  }

  /** Drops the fraction. */
  static long toLong(BigDecimal value) {
    if (value.abs().compareTo(BigDecimal.ONE) < 0) {
      return 0;
    }
    if ((long) value.precision() - value.scale() > 19 || value.toBigInteger().bitLength() > 63) {
      throw new BadValue("the number is too large for an int");
    }
    return value.longValue();
  }

  static String toText(BigDecimal value) {
    return Math.abs((long) value.scale()) > EXACT.getPrecision()
        ? value.toString()
        : value.toPlainString();
  }

  /** Whether a double holds it exactly, as far as a quick look can tell. */
  private static boolean isDouble(Number value) {
    return value instanceof Double || (value instanceof Long whole && whole == whole.intValue());
  }

  private static boolean isFinite(Number value) {
    return !(value instanceof Double real) || Double.isFinite(real);
  }

  private static BigDecimal decimal(Number value) {
    if (value instanceof BigDecimal decimal) {
      return decimal;
    }
    return value instanceof Long whole
        ? BigDecimal.valueOf(whole)
        : new BigDecimal(value.toString());
  }
}
