package io.millrace.job.init;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.connectors.kafka.decode.StatedDecimals;
import io.millrace.connectors.kafka.feed.Format;
import io.millrace.connectors.kafka.server.KafkaServer;
import io.millrace.connectors.row.type.Bytes;
import io.millrace.connectors.row.type.ColumnTypes;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SamplesTest {
  private static String typeOf(Format format, Object value) {
    StatedDecimals none =
        new StatedDecimals(KafkaServer.at("unused:1"), Format.JSON, "t", List.of());
    String line =
        new Samples(List.of("a"), Stream.of(value), none, format).column("a", _ -> false).line();
    return line.replaceAll("^a: |\"|\\s+#.*", "");
  }

  private static void assertHolds(String type, Object value) {
    assertThat(typeOf(Format.AVRO, value)).isEqualTo(type);
    ColumnTypes.parse(type).write(new Bytes(0), value);
  }

  @Test
  void avrosContainersGetTypesThatHoldThem() {
    assertHolds(
        "Array(Tuple(`sku` Nullable(String), `at` Nullable(Int64), `tags` Array(Nullable(Bool))))",
        Arrays.asList(
            Map.of("sku", "x"), null, Map.of("at", 1_700_000_000L), Map.of("tags", List.of(true))));
    assertHolds("Array(Array(Nullable(Float64)))", List.of(List.of(1.5)));
    assertHolds("Array(Map(String, Nullable(Int64)))", List.of(Map.of("no name", 1L)));
    assertHolds("Map(String, Nullable(String))", Map.of());
    assertHolds("Array(Int64)", List.of(1L));
  }

  @Test
  void jsonsObjectsInAnArrayAreKeptAsText() {
    assertThat(typeOf(Format.JSON, List.of(Map.of("sku", "x")))).isEqualTo("Array(String)");
  }
}
