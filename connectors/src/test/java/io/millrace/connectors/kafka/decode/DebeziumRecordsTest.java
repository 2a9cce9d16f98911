package io.millrace.connectors.kafka.decode;

import static io.millrace.connectors.kafka.decode.Decoding.column;
import static io.millrace.connectors.kafka.decode.Decoding.comparing;
import static io.millrace.connectors.kafka.decode.Decoding.feed;
import static io.millrace.connectors.kafka.decode.Decoding.formatted;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.connectors.kafka.feed.Format;
import io.millrace.connectors.row.ColumnSetting;
import io.millrace.connectors.row.Mode;
import io.millrace.connectors.row.Rule;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import org.apache.kafka.connect.data.Decimal;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.json.JsonConverter;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class DebeziumRecordsTest {
  private static final Instant AT = Instant.parse("1960-05-04T03:02:01.000001Z");
  private static final String ROW =
      "{at=1960-05-04T03:02:01.000001Z, blob=é, day=2024-02-29T00:00:00Z, id=1, price=-19.99, ratio=0.125}";

  private static Decoding upsert(@Nullable Rule rule, ColumnSetting... columns) {
    return new Decoding(
        feed(Format.DEBEZIUM_JSON, null, List.of("id"), Mode.UPSERT, rule, columns));
  }

  /** An insert, as Kafka Connect's own converter writes it. */
  private static String insert(String schemasEnabled) {
    Schema variable =
        SchemaBuilder.struct()
            .name("io.debezium.data.VariableScaleDecimal")
            .field("scale", Schema.INT32_SCHEMA)
            .field("value", Schema.BYTES_SCHEMA)
            .build();
    Schema row =
        SchemaBuilder.struct()
            .optional()
            .field("id", Schema.INT32_SCHEMA)
            .field("at", SchemaBuilder.int64().name("io.debezium.time.MicroTimestamp").build())
            .field("day", SchemaBuilder.int32().name("io.debezium.time.Date").build())
            .field("price", Decimal.schema(2))
            .field("ratio", variable)
            .field("blob", Schema.BYTES_SCHEMA)
            .build();
    Schema event =
        SchemaBuilder.struct()
            .field("before", row)
            .field("after", row)
            .field("op", Schema.STRING_SCHEMA)
            .build();
    Struct after =
        new Struct(row)
            .put("id", 1)
            .put("at", AT.getEpochSecond() * 1_000_000 + 1)
            .put("day", (int) LocalDate.of(2024, 2, 29).toEpochDay())
            .put("price", new BigDecimal("-19.99"))
            .put("ratio", new Struct(variable).put("scale", 3).put("value", new byte[] {125}))
            .put("blob", "é".getBytes(UTF_8));
    try (JsonConverter converter = new JsonConverter()) {
      converter.configure(Map.of("schemas.enable", schemasEnabled), false);
      return new String(
          converter.fromConnectData(
              "topic", event, new Struct(event).put("op", "c").put("after", after)),
          UTF_8);
    }
  }

  @Test
  void theSchemaExplainsTimesDecimalsAndBytes() {
    Decoding decoding =
        upsert(
            null,
            column("id", "Int32"),
            column("at", "DateTime64(9)"),
            column("day", "DateTime"),
            column("price", "Decimal(9, 2)"),
            column("ratio", "Float64"),
            column("blob", "String"));

    assertThat(List.of(insert("true"), insert("true"))).map(decoding::of).containsOnly(ROW);
  }

  @Test
  void withoutASchemaTheColumnsExplainThem() {
    Decoding decoding =
        upsert(
            null,
            column("id", "Int32"),
            column("at", "DateTime64(6)"),
            column("day", "Date"),
            formatted("price", "Decimal(9, 2)", "base64"),
            formatted("ratio", "Decimal(9, 3)", "base64"),
            formatted("blob", "String", "base64"));

    assertThat(List.of(insert("false"), insert("true"))).map(decoding::of).containsOnly(ROW);
  }

  @Test
  void aDeleteCarriesItsCompareValueOnlyIfTheSourceLoggedIt() {
    Decoding decoding =
        upsert(
            comparing("n", null),
            column("id", "Int32"),
            column("n", "Int64"),
            column("v", "String"));
    String delete = "{\"op\": \"d\", \"after\": null, \"before\": %s}";

    assertThat(decoding.of(delete.formatted("{\"id\": 1, \"n\": 8}")))
        .isEqualTo("delete {id=1, n=8}");
    assertThat(List.of("{\"id\": 1, \"n\": 0}", "{\"id\": 1, \"n\": null}", "null"))
        .map(before -> decoding.of("{\"id\": 1}", delete.formatted(before)))
        .containsOnly("delete {id=1}");
    assertThat(decoding.of("{\"schema\": {\"type\": \"struct\"}, \"payload\": {\"id\": 2}}", null))
        .isEqualTo("delete {id=2}");
  }

  @Test
  void theEventsOwnFieldsCanBeCompared() {
    Decoding decoding =
        upsert(
            comparing("lsn", null),
            column("id", "Int32"),
            ColumnSetting.renamed("lsn", "UInt64", "_value.source.lsn"));

    assertThat(decoding.of("{\"op\": \"d\", \"before\": {\"id\": 1}, \"source\": {\"lsn\": 77}}"))
        .isEqualTo("delete {id=1, lsn=77}");
  }

  @Test
  void whatIsNotARowIsNeverStoredAsOne() {
    Decoding decoding = upsert(null, column("id", "Int32"), column("v", "String"));

    assertThat(
            decoding.of(
                "{\"op\": \"u\", \"after\": {\"id\": 1, \"v\": \"__debezium_unavailable_value\"}}"))
        .contains("dead", "REPLICA IDENTITY FULL");
    assertThat(
            decoding.of(
                "{\"op\": \"u\", \"after\": {\"id\": 1, \"v\": \"x\", \"w\": \"__debezium_unavailable_value\"}}"))
        .isEqualTo("{id=1, v=x}");
    assertThat(decoding.of("{\"op\": \"t\"}")).contains("dead", "truncated");
    assertThat(decoding.of("{\"id\": 1, \"v\": \"x\"}")).contains("not a Debezium change event");
    assertThat(decoding.of("{\"op\": \"m\"}")).isEqualTo("SKIPPED");
  }
}
