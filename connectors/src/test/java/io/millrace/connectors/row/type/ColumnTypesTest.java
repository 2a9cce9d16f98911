package io.millrace.connectors.row.type;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.DateTimeException;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Random;
import java.util.function.BiConsumer;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ColumnTypesTest {
  private static final String REFUSED = "refused";

  private static String stored(String type, String text) {
    return outcome(ColumnTypes.parse(type), (codec, out) -> codec.write(out, text));
  }

  private static String outcome(ColumnType type, BiConsumer<ColumnType, Bytes> write) {
    Bytes out = new Bytes(0);
    try {
      write.accept(type, out);
    } catch (BadValue e) {
      return REFUSED;
    } catch (DateTimeException e) {
      return REFUSED + " by the general parser";
    }
    assertThat(type.skip(out.array(), 0)).isEqualTo(out.size());
    return String.valueOf(type.read(out.array(), 0));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          Int32 | 12 | 12
          Int32 | 12.0 | 12
          Int32 | 12.5 | refused
          Int32 | 3000000000 | refused
          Int32 | "" | refused
          Int32 | - | refused
          Int64 | -9223372036854775808 | -9223372036854775808
          Int64 | 9223372036854775808 | refused
          UInt64 | 18446744073709551615 | 18446744073709551615
          UInt128 | 340282366920938463463374607431768211455 | 340282366920938463463374607431768211455
          UInt128 | 340282366920938463463374607431768211456 | refused
          UInt256 | -1 | refused
          Int128 | -170141183460469231731687303715884105728 | -170141183460469231731687303715884105728
          Int128 | 170141183460469231731687303715884105728 | refused
          Decimal(4, 2) | -99.9 | -99.90
          Decimal(4, 2) | 100 | refused
          Decimal(4, 2) | 0.001 | refused
          Decimal(40, 2) | -1.5 | -1.50
          Float64 | 1e999 | refused
          Float64 | -Infinity | -Infinity
          Float64 | 1.5d | refused
          FixedString(3) | ab | ab
          FixedString(3) | abcd | refused
          Enum('a', 'it''s') | it's | it's
          Enum8('a' = 1) | b | refused
          IPv4 | 10.1.2.255 | 10.1.2.255
          IPv4 | 10.1.2.256 | refused
          IPv4 | ::1 | refused
          IPv6 | 2001:DB8:0:0:0:0:0:1 | 2001:db8::1
          IPv6 | fe80::1%1 | refused
          UUID | 123E4567-E89B-12D3-A456-42661417400F | 123e4567-e89b-12d3-a456-42661417400f
          UUID | 123e4567-e89b-12d3-a456-42661417400g | refused
          UUID | g23e4567-e89b-12d3-a456-426614174000 | refused
          Date | 2024-02-29 | 2024-02-29T00:00:00Z
          Date | 2023-02-29 | refused
          DateTime64(3) | 2023-01-03T10:59:17.123456+05:30 | 2023-01-03T05:29:17.123Z
          DateTime('Asia/Shanghai') | 2023-01-03 08:00:00 | 2023-01-03T00:00:00Z
          DateTime | 1969-12-31T23:59:59Z | refused
          """)
  void textIsStoredExactlyOrRefused(String type, String text, String expected) {
    assertThat(stored(type, text)).isEqualTo(expected);
  }

  @Property(seed = "11", tries = 5000)
  void timesReadFromBytesAgreeWithTheJdksParser(@ForAll long seed) {
    Random random = new Random(seed);
    String text =
        LocalDateTime.ofEpochSecond(random.nextInt() * 2L, 0, ZoneOffset.UTC)
                .format(DateTimeFormatter.ISO_LOCAL_DATE_TIME)
            + ".1234567891".substring(0, random.nextInt(12))
            + List.of("", "Z", "+01:00", "-0330", "+11", "-00:00").get(random.nextInt(6));
    String spoilt = spoil(random.nextInt(8) == 0 ? text.substring(0, 10) : text, random);
    ColumnType type = ColumnTypes.parse("DateTime64(9)");

    String general = outcome(type, (codec, out) -> codec.parse(out, spoilt));

    assertThat(stored(type.name(), spoilt))
        .as(spoilt)
        .isEqualTo(general.startsWith(REFUSED) ? REFUSED : general);
  }

  @Property(seed = "12", tries = 3000)
  void numbersReadFromBytesAgreeWithBigDecimal(@ForAll long seed) {
    Random random = new Random(seed);
    BigInteger digits = new BigInteger(random.nextInt(70), random);
    String text =
        spoil(
            new BigDecimal(random.nextBoolean() ? digits : digits.negate(), random.nextInt(4))
                .toPlainString(),
            random);

    for (String type :
        List.of("Int16", "Int64", "UInt64", "Decimal(9, 2)", "Decimal(18, 3)", "Decimal(38, 6)")) {
      assertThat(stored(type, text))
          .as("%s as %s", text, type)
          .isEqualTo(outcome(ColumnTypes.parse(type), (codec, out) -> codec.parse(out, text)));
    }
  }

  private static String spoil(String text, Random random) {
    char[] chars = text.toCharArray();
    if (random.nextBoolean()) {
      chars[random.nextInt(chars.length)] = "01234567899:-+. TZ/e".charAt(random.nextInt(20));
    }
    return new String(chars);
  }
}
