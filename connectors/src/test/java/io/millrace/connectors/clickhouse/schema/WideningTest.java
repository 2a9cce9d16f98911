package io.millrace.connectors.clickhouse.schema;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WideningTest {
  /** A type as the set of its values. */
  record Values(String name, BigDecimal least, BigDecimal most, int scale) {
    boolean contains(Values other) {
      return least.compareTo(other.least) <= 0
          && most.compareTo(other.most) >= 0
          && scale >= other.scale;
    }
  }

  enum Wrapping {
    PLAIN("%s", 0, false),
    NULLABLE("Nullable(%s)", 0, true),
    ARRAY("Array(%s)", 1, false),
    ARRAY_OF_NULLABLE("Array(Nullable(%s))", 1, true),
    NESTED("Array(Array(%s))", 2, false),
    MAP("Map(String, %s)", 3, false),
    MAP_OF_NULLABLE("Map(String, Nullable(%s))", 3, true),
    TUPLE("Tuple(a %s)", 4, false);

    final String pattern;
    final int depth;
    final boolean hasNull;

    Wrapping(String pattern, int depth, boolean hasNull) {
      this.pattern = pattern;
      this.depth = depth;
      this.hasNull = hasNull;
    }
  }

  @Provide
  Arbitrary<List<Values>> twoOfAFamily() {
    List<Values> integers = new ArrayList<>();
    for (int bits = 8; bits <= 256; bits *= 2) {
      BigDecimal half = BigDecimal.valueOf(2).pow(bits - 1);
      integers.add(new Values("Int" + bits, half.negate(), half.subtract(BigDecimal.ONE), 0));
      integers.add(
          new Values("UInt" + bits, BigDecimal.ZERO, half.add(half).subtract(BigDecimal.ONE), 0));
    }
    List<Values> decimals = new ArrayList<>();
    for (int digits = 8; digits <= 12; digits++) {
      for (int scale = 0; scale <= 4; scale++) {
        BigDecimal most = new BigDecimal("9".repeat(digits)).movePointLeft(scale);
        decimals.add(
            new Values("Decimal(%d, %d)".formatted(digits, scale), most.negate(), most, scale));
      }
    }
    return Arbitraries.oneOf(
        Arbitraries.of(integers).list().ofSize(2), Arbitraries.of(decimals).list().ofSize(2));
  }

  @Property(seed = "1", tries = 3000)
  void aTypeHoldsAnotherJustWhenItHasAllItsValues(
      @ForAll("twoOfAFamily") List<Values> types, @ForAll Wrapping wide, @ForAll Wrapping narrow) {
    assertThat(
            Widening.holds(
                wide.pattern.formatted(types.get(0).name()),
                narrow.pattern.formatted(types.get(1).name())))
        .isEqualTo(
            types.get(0).contains(types.get(1))
                && wide.depth == narrow.depth
                && (wide.hasNull || !narrow.hasNull));
  }

  @ParameterizedTest
  @CsvSource({
    "Float64, Float32, true",
    "Float32, Float64, false",
    "Float64, Int64, false",
    "String, Date32, true",
    "Int64, String, false",
    "String, Nullable(Int8), false",
    "Nullable(String), Nullable(Int8), true",
    "LowCardinality(String), String, true",
    "String, LowCardinality(Nullable(String)), false",
    "LowCardinality(Nullable(String)), Nullable(String), true"
  })
  void aColumnIsConvertedOnlyWithNothingLost(String wanted, String existing, boolean converts) {
    assertThat(Widening.converts(wanted, existing)).isEqualTo(converts);
  }
}
