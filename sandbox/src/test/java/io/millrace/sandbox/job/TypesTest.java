package io.millrace.sandbox.job;

import static io.millrace.sandbox.job.Contents.assertSame;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

/** Random values of each type, alone and in arrays, read as PostgreSQL itself reads them. */
class TypesTest {
  private static final int ROWS = 150;
  private static final Random RANDOM = new Random(Long.getLong("millrace.firstSeed", 1));
  private static final long YEAR_1900 = -2_208_988_800L;
  private static final long YEAR_2300 = 10_413_792_000L;

  /** An expression for each server, which give the same text for equal values of {@code x}. */
  private record Probe(String postgres, String clickHouse) {}

  private static final Probe PRINTED = new Probe("x::text", "toString(x)");
  private static final Probe OWN_TEXT =
      new Probe("encode(convert_to(concat(x), 'UTF8'), 'hex')", "lower(hex(x))");
  private static final Probe MICROS =
      new Probe(
          "(extract(epoch from x) * 1e6)::bigint::text", "toString(toUnixTimestamp64Micro(x))");

  /** The edges are the first values, and the rest are random. */
  record Type(String name, String storedAs, Probe probe, Supplier<Object> random, String... edges) {
    String table() {
      return "of_" + name.replaceAll("\\W", "_");
    }

    @Override
    public String toString() {
      return name;
    }
  }

  static final List<Type> TYPES =
      List.of(
          new Type("int2", "Int16", PRINTED, () -> whole(16), "-32768", "32767"),
          new Type("int4", "Int32", PRINTED, () -> whole(32), "-2147483648", "2147483647"),
          new Type("int8", "Int64", PRINTED, () -> whole(64), "" + Long.MIN_VALUE),
          new Type("positive", "Int32", PRINTED, () -> 1 + RANDOM.nextInt(1 << 30)),
          new Type("bool", "Bool", PRINTED, RANDOM::nextBoolean),
          floating("float4", "Float32", () -> Float.intBitsToFloat(RANDOM.nextInt())),
          floating("float8", "Float64", () -> Double.longBitsToDouble(RANDOM.nextLong())),
          decimal(9, 2),
          decimal(18, 0),
          decimal(38, 10),
          decimal(76, 33),
          text("numeric", () -> number(60, RANDOM.nextInt(80) - 20), "NaN", "-Infinity", "0.000"),
          text("text", TypesTest::words, "", "NULL", "\\N"),
          text("varchar(40)", TypesTest::words),
          text("char(30)", TypesTest::words),
          text("json", TypesTest::json, "null", " [1,  2] "),
          text("jsonb", TypesTest::json, "null", "1.10"),
          text("mood", () -> List.of("glad", "so so", "größer").get(RANDOM.nextInt(3))),
          text("time", () -> LocalTime.ofNanoOfDay(1000 * micros(0, 86_400)), "24:00", "00:00"),
          text("inet", TypesTest::address, "::1", "10.0.0.0/8"),
          text(
              "interval",
              () -> "%d months %d days %d us".formatted(whole(10), whole(10), whole(40))),
          text("int4range", () -> "(,%d]".formatted(whole(20)), "empty"),
          text("int8multirange", () -> "{(,%d]}".formatted(whole(40)), "{}", "{[1,2),[5,9)}"),
          text("numrange", () -> "[%s,)".formatted(number(20, 3))),
          text("money", () -> number(15, 2)),
          text("varbit", () -> Long.toBinaryString(whole(64)), ""),
          text("timetz", () -> LocalTime.ofSecondOfDay(RANDOM.nextInt(86_400)) + "+05:30"),
          text("cidr", () -> "10.%d.0.0/16".formatted(RANDOM.nextInt(256))),
          text("macaddr", () -> "%012x".formatted(RANDOM.nextLong() >>> 16)),
          text("point", () -> "(%d,%d)".formatted(whole(20), whole(20))),
          text("polygon", () -> "((0,0),(%d,1),(2,%d))".formatted(whole(20), whole(20))),
          text("tsvector", () -> "w%d:%d 'b c'".formatted(whole(20), 1 + RANDOM.nextInt(99)), ""),
          text("jsonpath", () -> "$.a[%d] ? (@ > 1)".formatted(RANDOM.nextInt(99))),
          text("pg_lsn", () -> "%X/%X".formatted(RANDOM.nextInt(), RANDOM.nextInt())),
          text("name", () -> "n" + whole(40), ""),
          text("citext", TypesTest::words),
          text("ltree", () -> "top.n%d".formatted(RANDOM.nextInt(99))),
          text("hstore", () -> "k=>%d, \"a b\"=>NULL".formatted(whole(20)), ""),
          text("pair", () -> "(%d,\"a,b\")".formatted(whole(20))),
          new Type("oid", "UInt32", PRINTED, () -> RANDOM.nextLong() >>> 32, "4294967295"),
          new Type(
              "bytea",
              "String",
              new Probe("encode(x, 'hex')", "lower(hex(x))"),
              () -> "\\x" + HexFormat.of().formatHex(new BigInteger(200, RANDOM).toByteArray()),
              "\\x",
              "\\x00ff00"),
          new Type("uuid", "UUID", PRINTED, () -> new UUID(RANDOM.nextLong(), RANDOM.nextLong())),
          new Type(
              "date",
              "Date32",
              PRINTED,
              () -> LocalDate.ofEpochDay(RANDOM.nextLong(YEAR_1900, YEAR_2300) / 86_400),
              "1900-01-01",
              "2299-12-31"),
          instant("timestamp"),
          instant("timestamptz"));

  private static TestPipeline pipeline;

  private static Type text(String name, Supplier<Object> random, String... edges) {
    return new Type(name, "String", OWN_TEXT, random, edges);
  }

  private static Type floating(String name, String storedAs, Supplier<Object> random) {
    Probe bits =
        new Probe(
            "encode(" + name + "send(x), 'hex')",
            "lower(hex(reverse(reinterpretAsFixedString(x))))");
    return new Type(name, storedAs, bits, random, "NaN", "Infinity", "-Infinity", "-0", "0.1");
  }

  private static Type decimal(int precision, int scale) {
    String most = "9".repeat(precision - scale) + "." + "9".repeat(scale);
    return new Type(
        "numeric(%d,%d)".formatted(precision, scale),
        "Decimal(%d, %d)".formatted(precision, scale),
        new Probe("trim_scale(x)::text", "toString(x)"),
        () -> number(precision, scale),
        most,
        "-" + most,
        "0");
  }

  private static Type instant(String name) {
    return new Type(
        name,
        "DateTime64(6, 'UTC')",
        MICROS,
        () -> {
          long micros = micros(YEAR_1900, YEAR_2300);
          return Instant.ofEpochSecond(micros / 1_000_000, micros % 1_000_000 * 1000);
        },
        "1900-01-01T00:00:00Z",
        "1960-05-04T03:02:01.000001Z",
        "1969-12-31T23:59:59.999999Z",
        "2299-12-31T23:59:59.999999Z");
  }

  private static long micros(long firstSecond, long endSecond) {
    return RANDOM.nextLong(firstSecond * 1_000_000, endSecond * 1_000_000);
  }

  private static long whole(int bits) {
    return RANDOM.nextLong() >> (64 - bits + RANDOM.nextInt(bits));
  }

  private static String number(int digits, int scale) {
    BigInteger unscaled =
        new BigInteger(256, RANDOM).mod(BigInteger.TEN.pow(1 + RANDOM.nextInt(digits)));
    return new BigDecimal(RANDOM.nextBoolean() ? unscaled : unscaled.negate(), scale)
        .toPlainString();
  }

  private static String words() {
    int[] letters = "ab '\"\\\n\t{},é漢😀".codePoints().toArray();
    return RANDOM
        .ints(RANDOM.nextInt(30), 0, letters.length)
        .mapToObj(index -> Character.toString(letters[index]))
        .collect(joining());
  }

  private static String json() {
    return "{\"b\":%s,  \"a\": [\"é\\n\", %d, null]}".formatted(number(20, 4), whole(64));
  }

  private static String address() {
    return RANDOM.ints(4, 0, 256).mapToObj(Integer::toString).collect(joining("."))
        + (RANDOM.nextBoolean() ? "" : "/" + RANDOM.nextInt(33));
  }

  private static String literal(Object value) {
    return "'" + value.toString().replace("'", "''") + "'";
  }

  private static String someValue(Type type) {
    return RANDOM.nextInt(8) == 0 ? "null" : literal(type.random().get());
  }

  private static String insert(Type type, int firstId) {
    return IntStream.range(0, ROWS)
        .mapToObj(i -> {
          String one = i < type.edges().length ? literal(type.edges()[i]) : someValue(type);
          String many =
              Stream.concat(Stream.of(one), Stream.generate(() -> someValue(type)))
                  .limit(i % 10 == 9 ? 0 : 1 + i % 4)
                  .collect(joining(", ", "array[", "]::" + type.name() + "[]"));
          return "(%d, %s, %s)".formatted(firstId + i, one, i % 20 == 19 ? "null" : many);
        })
        .collect(joining(", ", "insert into " + type.table() + " values ", ";"));
  }

  @BeforeAll
  static void loadSomeRowsAndStreamOthers() throws Exception {
    pipeline = new TestPipeline("types");
    StringBuilder schema =
        new StringBuilder(
            """
            create type mood as enum ('glad', 'so so', 'größer');
            create domain positive as int check (value > 0);
            create type pair as (n int, t text);
            create extension citext;
            create extension hstore;
            create extension ltree;
            """);
    StringBuilder yaml = new StringBuilder("tables:\n");
    for (Type type : TYPES) {
      schema.append(
          "create table %s (id int primary key, one %2$s, many %2$s[]);"
              .formatted(type.table(), type.name()));
      schema.append(insert(type, 0));
      yaml.append("  %1$s: {postgres: %1$s}\n".formatted(type.table()));
    }
    pipeline.postgres().execute(schema.toString());
    pipeline.define(yaml.toString());
    pipeline.start(1);
    pipeline.awaitCaughtUp();
    pipeline.postgres().execute(TYPES.stream().map(type -> insert(type, ROWS)).collect(joining()));
    pipeline.awaitCaughtUp();
  }

  @AfterAll
  static void drop() throws Exception {
    pipeline.close();
  }

  @ParameterizedTest
  @FieldSource("TYPES")
  void aValueIsKeptExactlyInTheNearestType(Type type) {
    assertSame(
        type.name(),
        pipeline
            .clickHouse()
            .rows(
                "select id, %s from (select id, one as x from %s final)"
                    .formatted(type.probe().clickHouse(), type.table())),
        pipeline
            .postgres()
            .rows(
                "select id, case when x is not null then %s end from %s t (id, x)"
                    .formatted(type.probe().postgres(), type.table())));
    assertThat(pipeline.clickHouse().value("select toTypeName(one) from " + type.table()))
        .isEqualTo("Nullable(" + type.storedAs() + ")");
  }

  @ParameterizedTest
  @FieldSource("TYPES")
  void anArrayKeepsItsElementsAndItsNulls(Type type) {
    assertSame(
        type.name() + "[]",
        pipeline
            .clickHouse()
            .rows(
                "select id, n, %s from %s final array join many as x, arrayEnumerate(many) as n"
                    .formatted(type.probe().clickHouse(), type.table())),
        pipeline
            .postgres()
            .rows(
                "select id, n, case when x is not null then %s end from %s, generate_subscripts(many, 1) n, lateral (select many[n]) u (x)"
                    .formatted(type.probe().postgres(), type.table())));
  }
}
