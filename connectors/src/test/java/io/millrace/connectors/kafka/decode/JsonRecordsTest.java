package io.millrace.connectors.kafka.decode;

import static io.millrace.connectors.kafka.decode.Decoding.append;
import static io.millrace.connectors.kafka.decode.Decoding.column;
import static io.millrace.connectors.kafka.decode.Decoding.feed;
import static io.millrace.connectors.kafka.decode.Decoding.formatted;
import static io.millrace.connectors.row.ColumnSetting.renamed;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.connectors.kafka.feed.Format;
import io.millrace.connectors.row.ColumnSetting;
import io.millrace.connectors.row.DeadLetters;
import io.millrace.connectors.row.Mode;
import io.millrace.connectors.row.RowsBuilder;
import java.util.List;
import java.util.Map;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JsonRecordsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          Int32 | 3000000000 | dead: column "v": 3000000000 does not fit Int32
          Int64 | 9007199254740993 | {v=9007199254740993}
          Int32 | "12" | {v=12}
          Int32 | 1.2e1 | {v=12}
          Int32 | [1] | dead: column "v": [1] does not fit Int32
          Int32 | 1e999999999 | dead: column "v": 1E+999999999 does not fit Int32
          UInt64 | 18446744073709551615 | {v=18446744073709551615}
          Decimal(10, 2) | 19.9 | {v=19.90}
          Float64 | 0.1 | {v=0.1}
          Bool | "true" | {v=true}
          String | 1.50 | {v=1.50}
          String | {"a": [1, "\\n"]} | {v={"a": [1, "\\n"]}}
          String | "\\u00e9\\/\\ud83d\\ude00 \\ud83d" | {v=é/😀 �}
          Nullable(String) | null | {v=null}
          Enum8('a' = 1, 'b' = 2) | 2 | {v=b}
          Array(Nullable(Int8)) | [1, null] | {v=[1, null]}
          Array(Int8) | [1, null] | dead: column "v": NULL does not fit Int8
          Array(Int8) | null | {v=[]}
          Map(Int8, Array(String)) | {"1": ["a"], "2": []} | {v={1=[a], 2=[]}}
          Tuple(a Int8, b Nullable(IPv4)) | {"x": 0, "a": 1} | {v={a=1, b=null}}
          Tuple(Int8, String) | [1, "x"] | {v=[1, x]}
          Tuple(Int8, String) | [1] | dead: column "v": [1] does not fit Tuple(Int8, String)
          DateTime | "2023-01-03T12:00:00+02:00" | {v=2023-01-03T10:00:00Z}
          DateTime | "yesterday" | dead: column "v": "yesterday" does not fit DateTime
          DateTime | 17 | dead: column "v": 17 does not fit DateTime. Give the column a format, such as epoch-millis
          """)
  void aValueIsStoredExactlyOrIsADeadLetter(String type, String json, String expected) {
    assertThat(append(column("v", type)).of("{\"v\": " + json + "}")).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          epoch-seconds | 1672743557 | {v=2023-01-03T10:59:17Z}
          epoch-seconds | -0.25 | {v=1969-12-31T23:59:59.750Z}
          epoch-millis | "1672743557123" | {v=2023-01-03T10:59:17.123Z}
          epoch-micros | -1 | {v=1969-12-31T23:59:59.999999Z}
          epoch-seconds | 999999999999999999 | dead
          epoch-seconds | 1e99999 | dead
          dd/MMM/yyyy:HH:mm:ss Z | "03/Jan/2023:11:59:17 +0100" | {v=2023-01-03T10:59:17Z}
          M/d/yyyy h:mm a | "1/3/2023 4:05 PM" | {v=2023-01-03T16:05:00Z}
          yyyyMMdd | 20230103 | {v=2023-01-03T00:00:00Z}
          yyyyMMdd | 20230230 | dead
          """)
  void aTimeIsReadInItsFormat(String format, String json, String expected) {
    assertThat(append(formatted("v", "DateTime64(6)", format)).of("{\"v\": " + json + "}"))
        .startsWith(expected);
  }

  @Test
  void aMissingOrNullFieldIsADeadLetterUnlessItIsNullableOrHasADefault() {
    Decoding strict = append(column("n", "Int32"), column("s", "String"));
    Decoding lenient =
        append(
            new ColumnSetting("n", "Int32", null, null, 7, null), column("s", "Nullable(String)"));

    assertThat(strict.of("{\"n\": 1, \"s\": \"x\"}")).isEqualTo("{n=1, s=x}");
    assertThat(strict.of("{\"s\": \"x\"}"))
        .startsWith("dead: column \"n\": the field n is missing");
    assertThat(strict.of("{\"n\": 1, \"s\": null}"))
        .startsWith("dead: column \"s\": the field s is null");
    assertThat(lenient.of("{\"n\": null}")).isEqualTo("{n=7, s=null}");
  }

  @Test
  void producersHabitsGiveTheSameRow() {
    Decoding decoding =
        append(column("identifier_one", "String"), column("identifier_two", "Int32"));

    assertThat(
            List.of(
                "{\"identifier_one\":\"a\",\"identifier_two\":1}",
                " {\r\n\t\"identifier_two\" : \"1\" , \"identifier_one\" : \"\\u0061\" }\n",
                "{\"\\u0069dentifier_one\":\"a\",\"identifier_two\":1.0,\"more\":{\"identifier_two\":2}}",
                "{\"identifier_two\":5,\"identifier_one\":\"a\",\"identifier_two\":1}"))
        .map(decoding::of)
        .containsOnly("{identifier_one=a, identifier_two=1}");
  }

  @Test
  void aPathReachesIntoObjectsAndForgetsTheLastRecord() {
    Decoding decoding =
        append(
            renamed("id", "Nullable(Int8)", "meta.user.id"),
            renamed("dotted", "Nullable(Int8)", "a\\.b"),
            renamed("user", "Nullable(String)", "meta.user"));

    assertThat(decoding.of("{\"meta\": {\"user\": {\"id\": 4}}, \"a.b\": 5}"))
        .isEqualTo("{dotted=5, id=4, user={\"id\": 4}}");
    assertThat(decoding.of("{\"meta\": 3}")).isEqualTo("{dotted=null, id=null, user=null}");
    assertThat(decoding.of("[1]")).isEqualTo("dead: the record's value is not an object");
  }

  @Test
  void theRecordsOwnPartsAreColumnsAndSurviveADeadLetter() {
    Decoding decoding =
        append(
            column("_key", "String"),
            renamed("id", "Int8", "_key.id"),
            column("_topic", "String"),
            column("_partition", "Int32"),
            column("_offset", "Int64"),
            column("_timestamp", "DateTime64(3)"),
            column("_headers", "Map(String, String)"),
            renamed("try", "Int8", "_headers.try"));
    DeadLetters.Letter letter =
        new DeadLetters.Letter(
            "clicks",
            3,
            99,
            1500,
            "{\"id\":8}".getBytes(UTF_8),
            List.of(Map.entry("try", "2".getBytes(UTF_8))),
            "{}".getBytes(UTF_8));
    RowsBuilder stored = new RowsBuilder(DeadLetters.TABLE);

    DeadLetters.write(stored, 0, "p", "t", "why", Letters.of(Letters.toRecord(letter)));

    assertThat(decoding.of(Letters.toRecord(letter)))
        .isEqualTo(
            "{_headers={try=2}, _key={\"id\":8}, _offset=99, _partition=3, _timestamp=1970-01-01T00:00:01.500Z, _topic=clicks, id=8, try=2}");
    assertThat(Decoding.show(stored.build(0)).replaceFirst(" time=[^,]*,", ""))
        .isEqualTo(
            "{headers={try=2}, key={\"id\":8}, offset=99, partition=3, payload={}, pipeline=p, reason=why, table=t, timestamp_ms=1500, topic=clicks}");
  }

  @Test
  void expressionsReadColumnsAndFields() {
    Decoding decoding =
        new Decoding(
            feed(
                Format.JSON,
                "type == 'buy' && total > 10 && _topic == 'topic'",
                List.of(),
                Mode.APPEND,
                null,
                new ColumnSetting("total", "Decimal(9, 2)", null, "n * item.price", null, null),
                new ColumnSetting("each", "Nullable(Int32)", null, "each / (n - 4)", null, null),
                column("n", "Int32")));

    assertThat(
            decoding.of(
                "{\"type\": \"buy\", \"n\": \"5\", \"item\": {\"price\": 2.05}, \"each\": 9}"))
        .isEqualTo("{each=9, n=5, total=10.25}");
    assertThat(decoding.of("{\"type\": \"buy\", \"n\": 1, \"item\": {\"price\": 2.05}}"))
        .isEqualTo("FILTERED");
    assertThat(decoding.of("{\"type\": \"view\", \"item\": {\"price\": null}}"))
        .isEqualTo("FILTERED");
    assertThat(decoding.of("{\"type\": \"buy\", \"n\": 4, \"item\": {\"price\": 3}, \"each\": 9}"))
        .startsWith("dead: column \"each\"");
  }

  @Test
  void aRecordPastALimitIsADeadLetterAndTheNextIsStored() {
    Decoding decoding = append(column("v", "Int8"));

    assertThat(decoding.of("{\"v\":1,\"x\":" + "[".repeat(63) + "]".repeat(63) + "}"))
        .isEqualTo("{v=1}");
    assertThat(decoding.of("{\"v\":1,\"x\":" + "[".repeat(64) + "]".repeat(64) + "}"))
        .contains("nested more than 64");
    assertThat(decoding.of("{\"v\":1,\"x\":[" + "0,".repeat(1_000_000) + "0]}"))
        .contains("more than 1000000");
    assertThat(decoding.of("{\"v\":1}" + " ".repeat(16 << 20))).contains("the limit is 16777216");
    assertThat(decoding.of("{\"v\":" + "9".repeat(5_000_000) + "}")).contains("does not fit Int8");
    assertThat(decoding.of("{\"v\":2}")).isEqualTo("{v=2}");
  }

  @Property(seed = "31", tries = 4000)
  void noDamageToARecordThrowsAnythingButADeadLetter(@ForAll long seed) {
    Random random = new Random(seed);
    byte[] record =
        """
        {"a":-12,"b":"2023-01-03T10:59:17.5+01:00","c":1672743557.5,"d":{"k":[1.5e3]},"e":"::1",\
        "f":[12.5,"x"],"g":"123e4567-e89b-12d3-a456-426614174000","h":"03.01.2023"}\
        """
            .getBytes(UTF_8);
    assertThat(EVERY_KIND.ofBytes(null, record)).startsWith("{a=-12");
    for (int left = 1 + random.nextInt(3); left > 0; left--) {
      record[random.nextInt(record.length)] =
          (byte) "0123456789e-.:\"[]{}, x".charAt(random.nextInt(22));
    }

    assertThat(EVERY_KIND.ofBytes(null, record)).matches("(?s)\\{a=.*|dead: .*");
  }

  private static final Decoding EVERY_KIND =
      append(
          column("a", "Int128"),
          column("b", "DateTime64(9)"),
          formatted("c", "Date32", "epoch-seconds"),
          column("d", "Map(String, Array(Float32))"),
          column("e", "IPv6"),
          column("f", "Tuple(Decimal(5, 1), Enum('x'))"),
          column("g", "UUID"),
          formatted("h", "Date", "dd.MM.yyyy"),
          new ColumnSetting("i", "String", null, "string(a * 2)", null, null));
}
