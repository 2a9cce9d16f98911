package io.millrace.sandbox.kafka;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import io.millrace.connectors.row.type.Bytes;
import io.millrace.connectors.row.type.ColumnType;
import io.millrace.connectors.row.type.ColumnTypes;
import io.millrace.connectors.row.type.ColumnVector;
import io.millrace.sandbox.SharedSandbox;
import io.millrace.sandbox.servers.ClickHouseDatabase;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.LocalDate;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.StringJoiner;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Holds the codecs against the server: what it reads from their bytes, and which types it has. */
class ColumnTypesInClickHouseTest {
  private static final ClickHouseDatabase DATABASE =
      SharedSandbox.clickHouse().createDatabase("types");
  private static final int ROWS = 30;

  /** A value for a codec, and the same as a literal that ClickHouse reads by itself. */
  private record Sample(@Nullable Object value, String literal) {
    static Sample quoted(Object value) {
      return new Sample(
          value.toString(), "'" + value.toString().replace("\\", "\\\\").replace("'", "\\'") + "'");
    }

    static Sample bare(Object value) {
      return new Sample(value.toString(), value.toString());
    }
  }

  private record Kind(String type, Supplier<Sample> samples) {}

  /** All of one column have at most this many bits, so that some blocks can be narrowed. */
  private static Kind bounded(String type, int bits, Random random) {
    return new Kind(type, () -> Sample.bare(new BigInteger(bits, random)));
  }

  private static Kind scalar(Random random) {
    List<Kind> kinds =
        List.of(
            new Kind("Int8", () -> Sample.bare((byte) random.nextInt())),
            bounded("UInt64", 64, random),
            bounded("UInt64", 16 + random.nextInt(2), random),
            bounded("Int64", 32 + random.nextInt(2), random),
            new Kind("Int64", () -> Sample.bare(random.nextInt(20) - 1)),
            new Kind("Int128", () -> Sample.bare(new BigInteger(127, random).negate())),
            new Kind("UInt128", () -> Sample.bare(new BigInteger(128, random))),
            new Kind("Int256", () -> Sample.bare(new BigInteger(255, random).negate())),
            new Kind("UInt256", () -> Sample.bare(new BigInteger(256, random))),
            new Kind("Float64", () -> Sample.bare(random.nextInt(4000) / 8.0)),
            new Kind("Bool", () -> Sample.bare(random.nextBoolean())),
            new Kind(
                "Decimal(9, 3)",
                () -> Sample.bare(BigDecimal.valueOf(random.nextInt(999_999) - 500_000, 2))),
            new Kind(
                "Decimal(50, 4)",
                () -> Sample.bare(BigDecimal.valueOf(random.nextLong() >> random.nextInt(40), 4))),
            new Kind("String", () -> Sample.quoted("é'".repeat(random.nextInt(60)))),
            new Kind("FixedString(5)", () -> Sample.quoted("abcde".substring(random.nextInt(6)))),
            new Kind("UUID", () -> Sample.quoted(new UUID(random.nextLong(), random.nextLong()))),
            new Kind(
                "Enum8('b' = 5, 'it\\'s, (' = -3)",
                () -> Sample.quoted(random.nextBoolean() ? "b" : "it's, (")),
            new Kind(
                "Enum16('x' = -300, 'y' = 300)",
                () -> Sample.quoted(random.nextBoolean() ? "x" : "y")),
            new Kind("Enum('p', 'q')", () -> Sample.quoted(random.nextBoolean() ? "p" : "q")),
            new Kind(
                "IPv4", () -> Sample.quoted(random.nextInt(256) + ".2.3." + random.nextInt(256))),
            new Kind(
                "IPv6",
                () ->
                    Sample.quoted(
                        random.nextBoolean()
                            ? "::ffff:1.2.3.4"
                            : "2001:db8::%x".formatted(random.nextInt(65_536)))),
            new Kind(
                "Date32",
                () -> Sample.quoted(LocalDate.ofEpochDay(random.nextInt(60_000) - 20_000))),
            new Kind(
                "DateTime64(3, 'UTC')",
                () ->
                    Sample.quoted(LocalDate.ofEpochDay(random.nextInt(30_000)) + " 03:04:05.678")));
    return kinds.get(random.nextInt(kinds.size()));
  }

  private static Kind kind(Random random, int depth) {
    return switch (random.nextInt(depth == 0 ? 3 : 7)) {
      case 0 -> scalar(random);
      case 1 -> nullable(scalar(random), random);
      case 2 ->
          new Kind(
              "LowCardinality(Nullable(String))",
              nullable(new Kind("", () -> Sample.quoted(random.nextInt(3))), random).samples());
      case 3 -> array(kind(random, depth - 1), random);
      case 4 -> map(scalar(random), kind(random, depth - 1), random);
      case 5 -> tuple("Tuple(%s, %s)", kind(random, depth - 1), kind(random, depth - 1));
      default -> tuple("Tuple(a %s, `b c` %s)", kind(random, depth - 1), kind(random, depth - 1));
    };
  }

  private static Kind nullable(Kind inner, Random random) {
    return new Kind(
        "Nullable(" + inner.type() + ")",
        () -> random.nextInt(3) == 0 ? new Sample(null, "NULL") : inner.samples().get());
  }

  private static Kind array(Kind element, Random random) {
    return new Kind(
        "Array(" + element.type() + ")",
        () -> list(Stream.generate(element.samples()).limit(random.nextInt(4)).toList(), "[", "]"));
  }

  private static Kind tuple(String spelling, Kind first, Kind second) {
    return new Kind(
        spelling.formatted(first.type(), second.type()),
        () -> list(List.of(first.samples().get(), second.samples().get()), "(", ")"));
  }

  private static Sample list(List<Sample> parts, String open, String close) {
    return new Sample(
        parts.stream().map(Sample::value).toList(),
        parts.stream().map(Sample::literal).collect(joining(",", open, close)));
  }

  private static Kind map(Kind key, Kind value, Random random) {
    return new Kind(
        "Map(" + key.type() + ", " + value.type() + ")",
        () -> {
          Map<Object, Object> entries = new LinkedHashMap<>();
          StringJoiner literal = new StringJoiner(",", "{", "}");
          for (int left = random.nextInt(4); left > 0; left--) {
            Sample k = key.samples().get();
            Sample v = value.samples().get();
            if (!entries.containsKey(k.value())) {
              entries.put(k.value(), v.value());
              literal.add(k.literal() + ":" + v.literal());
            }
          }
          return new Sample(entries, literal.toString());
        });
  }

  @Property(seed = "21", tries = 120, shrinking = ShrinkingMode.OFF)
  void aNativeBlockReadsBackAsTheSameValuesWrittenAsText(@ForAll long seed) throws Exception {
    Random random = new Random(seed);
    Kind kind = kind(random, 2);
    ColumnType type = ColumnTypes.parse(kind.type());
    List<Sample> samples = Stream.generate(kind.samples()).limit(ROWS).toList();
    for (String table : List.of("from_text", "from_block")) {
      DATABASE.execute(
          "create or replace table " + table + " (v " + kind.type() + ") engine = Memory");
    }
    Bytes rows = new Bytes(0);
    int[] cursors = new int[ROWS + 1];
    for (int i = 0; i < ROWS; i++) {
      cursors[i] = rows.size();
      type.write(rows, samples.get(i).value());
      assertThat(type.skip(rows.array(), cursors[i])).isEqualTo(rows.size());
    }
    byte[] absent = new byte[ROWS + 1];
    absent[ROWS] = 1;
    ColumnVector vector = type.newVector();
    vector.append(rows.array(), cursors, absent, ROWS + 1);
    Bytes block = new Bytes(0);
    block.putVarint(1);
    block.putVarint(ROWS + 1);
    block.putString("v");
    block.putString(vector.narrow(type.name()));
    vector.drainTo(block);

    insert(block.toArray());

    DATABASE.execute(
        "insert into from_text values "
            + samples.stream().map(sample -> "(" + sample.literal() + ")").collect(joining(",")));
    DATABASE.execute("insert into from_text values (default)");
    assertThat(DATABASE.rows("select v from from_block"))
        .as(kind.type())
        .isEqualTo(DATABASE.rows("select v from from_text settings max_threads = 1"));
  }

  private static void insert(byte[] block) throws IOException, InterruptedException {
    URI uri =
        URI.create(
            DATABASE.url()
                + "/?async_insert=0&database="
                + DATABASE.name()
                + "&query=insert+into+from_block+format+Native");
    HttpResponse<String> response =
        HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .proxy(HttpClient.Builder.NO_PROXY)
            .build()
            .send(
                HttpRequest.newBuilder(uri)
                    .POST(HttpRequest.BodyPublishers.ofByteArray(block))
                    .build(),
                HttpResponse.BodyHandlers.ofString());
    assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Nullable(Map(String, String))",
        "Nullable(Array(Int8))",
        "Nullable(Nullable(Int8))",
        "Nullable(LowCardinality(String))",
        "LowCardinality(Int32)",
        "LowCardinality(Array(String))",
        "LowCardinality(LowCardinality(String))",
        "LowCardinality(Enum8('a' = 1))",
        "LowCardinality(Date)",
        "Map(Nullable(String), Int8)",
        "Map(LowCardinality(Nullable(String)), Int8)",
        "Map(String)",
        "FixedString(0)",
        "FixedString(257)",
        "Enum8('a' = 128)",
        "Enum8('a' = 1, 'a' = 2)",
        "Enum8('a' = 1, 'b' = 1)",
        "Enum8()",
        "Tuple(a Int8, a Int8)",
        "Tuple(a Int8, Int8)",
        "Tuple(`null` Int8)",
        "DateTime('+02:00')"
      })
  void aTypeThatClickHouseRefusesIsRefused(String type) {
    assertThatIllegalStateException().isThrownBy(() -> create(type));
    assertThatIllegalArgumentException().isThrownBy(() -> ColumnTypes.parse(type));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "LowCardinality(UUID)",
        "LowCardinality(FixedString(2))",
        "FixedString(256)",
        "Map(LowCardinality(String), Int8)",
        "Map(Array(Int8), Int8)"
      })
  void aTypeAtTheEdgeIsTakenByBoth(String type) {
    create(type);
    assertThat(ColumnTypes.parse(type).name()).doesNotContain("LowCardinality");
  }

  private static void create(String type) {
    DATABASE.execute("create or replace table edge (v " + type + ") engine = Memory");
  }
}
