package io.millrace.connectors.kafka.decode;

import static io.millrace.connectors.kafka.decode.Decoding.column;
import static io.millrace.connectors.kafka.decode.Decoding.comparing;
import static io.millrace.connectors.kafka.decode.Decoding.feed;
import static io.millrace.connectors.row.ColumnSetting.renamed;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.connectors.kafka.feed.Format;
import io.millrace.connectors.kafka.feed.KafkaFeed;
import io.millrace.connectors.kafka.feed.Start;
import io.millrace.connectors.row.ColumnSetting;
import io.millrace.connectors.row.Layout;
import io.millrace.connectors.row.Mode;
import io.millrace.connectors.row.Rows;
import io.millrace.connectors.row.Rule;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.junit.jupiter.api.Test;

class KeyedRecordsTest {
  private static Decoding keyed(Mode mode, List<String> key, ColumnSetting... columns) {
    return new Decoding(feed(Format.JSON, null, key, mode, null, columns));
  }

  private static byte[] keyOf(Rows rows) {
    return Arrays.copyOfRange(rows.data(), rows.values(0), rows.keyEnd(0));
  }

  @Test
  void aRecordWithoutAValueDeletesItsKeyInAnUpsertTable() {
    Decoding single =
        keyed(Mode.UPSERT, List.of("id"), column("v", "String"), renamed("id", "Int32", "user.id"));
    Decoding composite =
        keyed(
            Mode.UPSERT,
            List.of("a", "b"),
            column("a", "String"),
            column("b", "Int8"),
            column("v", "String"));

    assertThat(List.of("7", "\"7\"", "{\"id\": 7}", "{\"user\": {\"id\": 7}}"))
        .map(key -> single.of(key, null))
        .containsOnly("delete {id=7}");
    assertThat(composite.of("{\"b\": 2, \"a\": \"x\"}", null)).isEqualTo("delete {a=x, b=2}");
    assertThat(composite.of("x,2", null)).startsWith("dead");
    assertThat(single.of(null, null)).startsWith("dead");
  }

  @Test
  void aRecordWithoutAValueIsSkippedElsewhere() {
    assertThat(keyed(Mode.DEDUP, List.of("id"), column("id", "Int32")).of("7", null))
        .isEqualTo("SKIPPED");
    assertThat(Decoding.append(column("id", "Int32")).of("7", null)).isEqualTo("SKIPPED");
  }

  @Test
  void keysThatJoinToTheSameTextDiffer() {
    Decoding decoding =
        keyed(Mode.DEDUP, List.of("a", "b"), column("a", "String"), column("b", "String"));

    assertThat(keyOf(decoding.rowsOf(null, "{\"a\": \"a,b\", \"b\": \"c\"}".getBytes(UTF_8))))
        .isNotEqualTo(
            keyOf(decoding.rowsOf(null, "{\"a\": \"a\", \"b\": \"b,c\"}".getBytes(UTF_8))));
  }

  @Test
  void aBinaryKeyKeepsItsBytesInARowAndInATombstone() {
    Decoding decoding = keyed(Mode.UPSERT, List.of("k"), renamed("k", "String", "_key"));

    assertThat(keyOf(decoding.rowsOf(new byte[] {-1, 0}, "{}".getBytes(UTF_8))))
        .containsExactly(2, -1, 0);
    assertThat(keyOf(decoding.rowsOf(new byte[] {-2, 0}, null))).containsExactly(2, -2, 0);
  }

  @Test
  void aNullKeyColumnIsADeadLetterEvenIfItIsNullable() {
    assertThat(
            keyed(Mode.DEDUP, List.of("id"), column("id", "Nullable(String)")).of("{\"id\": null}"))
        .isEqualTo("dead: column \"id\": it is in the key, and the field id is null");
  }

  @Test
  void aDeleteColumnGivesATombstoneWithItsCompareValueAndBlanksBefore() {
    Layout layout =
        new Layout(Mode.UPSERT, List.of("level", "id"), null, null, comparing("at", "gone"));
    List<ColumnSetting> columns =
        List.of(
            column("gone", "Bool"),
            column("at", "Int64"),
            column("id", "Int8"),
            column("level", "Enum8('x' = 3)"));
    Decoding decoding =
        new Decoding(
            new KafkaFeed(
                "t",
                List.of("topic"),
                Format.JSON,
                Start.EARLIEST,
                columns,
                null,
                List.of("id"),
                layout));

    assertThat(decoding.of("{\"id\": 1, \"at\": 0, \"gone\": true}"))
        .isEqualTo("delete {at=0, id=1, level=x}");
    assertThat(decoding.of("{\"id\": 1, \"gone\": true}")).startsWith("dead: column \"at\"");
    assertThat(decoding.of("1", null)).isEqualTo("delete {id=1}");
  }

  @Test
  void aCompareValueOutsideTheValueServesATombstoneToo() {
    Decoding decoding =
        new Decoding(
            feed(
                Format.JSON,
                null,
                List.of("id"),
                Mode.UPSERT,
                comparing("_offset", null),
                column("id", "Int8"),
                column("_offset", "Int64")));

    assertThat(
            decoding.of(new ConsumerRecord<byte[], byte[]>("topic", 0, 41, new byte[] {'1'}, null)))
        .isEqualTo("delete {_offset=41, id=1}");
  }

  @Test
  void aFilteredRecordRemovesItsKeyUnlessTheUpsertIsPartial() {
    ColumnSetting[] columns = {column("id", "Int8"), column("n", "Int8")};
    Rule partial =
        new Rule(Rule.Hash.NONE, null, null, null, null, Map.of("n", Rule.Merge.INCREMENT));
    Decoding whole =
        new Decoding(feed(Format.JSON, "n > 0", List.of("id"), Mode.UPSERT, null, columns));

    assertThat(whole.of("{\"id\": 1, \"n\": 0}")).isEqualTo("delete {id=1}");
    assertThat(whole.of("{\"n\": 0}")).isEqualTo("FILTERED");
    assertThat(
            new Decoding(feed(Format.JSON, "n > 0", List.of("id"), Mode.UPSERT, partial, columns))
                .of("{\"id\": 1, \"n\": 0}"))
        .isEqualTo("FILTERED");
  }
}
