package io.millrace.connectors.kafka.decode;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.connectors.kafka.feed.Format;
import io.millrace.connectors.kafka.server.KafkaServer;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StatedDecimalsTest {
  private static final String EVENT =
      "{'schema': {'type': 'struct', 'fields': [{'field': 'after', 'type': 'struct', 'fields': [{'field': 'n', %s}]}]}, 'payload': {'op': 'c', 'after': {'n': null}}}";

  /** A decimal is written as its precision, which is 0 if it has none, a slash and its scale. */
  private static String typeOf(String shorthand) {
    if (shorthand.endsWith("[]")) {
      return "'type': 'array', 'items': {" + typeOf(shorthand.replace("[]", "")) + "}";
    }
    return switch (shorthand) {
      case "variable" -> "'type': 'struct', 'name': 'io.debezium.data.VariableScaleDecimal'";
      case "double" -> "'type': 'double'";
      default ->
          "'type': 'bytes', 'name': 'org.apache.kafka.connect.data.Decimal', 'parameters': {'connect.decimal.precision': '%s', 'scale': '%s'}"
              .formatted((Object[]) shorthand.split("/", 2));
    };
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          12/2 | Decimal(12, 2)
          12/2[] | Decimal(12, 2)
          12/2 6/4 | Decimal(14, 4)
          0/3 | Decimal(76, 3)
          5/-2 | Decimal(7, 0)
          2/5 | Decimal(5, 5)
          77/2 | String
          variable | String
          12/2 double | String
          double | none
          """)
  void aColumnHoldsWhatEverySchemaAllowsEvenIfNoRecordHasAValue(String schemas, String expected) {
    List<byte[]> values =
        Stream.of(schemas.split(" ", -1))
            .map(each -> EVENT.formatted(typeOf(each)).replace('\'', '"').getBytes(UTF_8))
            .toList();

    StatedDecimals decimals =
        new StatedDecimals(
            new KafkaServer("unused:1", Map.of(), null), Format.DEBEZIUM_JSON, "t", values);

    assertThat(decimals.typeAt(List.of("n")).orElse("none")).isEqualTo(expected);
  }

  @Test
  void aDecimalIsFoundInAnAvroArrayOfRecords() {
    StatedDecimals decimals =
        new StatedDecimals(KafkaServer.at("unused:1"), Format.JSON, "t", List.of());
    decimals.add(
        new Schema.Parser()
            .parse(
                """
                {"type": "record", "name": "Order", "fields": [{"name": "lines", "type": {"type": "array", "items":
                  {"type": "record", "name": "Line", "fields": [{"name": "price", "type":
                    {"type": "bytes", "logicalType": "decimal", "precision": 9, "scale": 2}}]}}}]}\
                """));
    assertThat(decimals.typeAt(List.of("lines", "price"))).contains("Decimal(9, 2)");
    assertThat(decimals.typeAt(List.of("lines"))).isEmpty();
  }
}
