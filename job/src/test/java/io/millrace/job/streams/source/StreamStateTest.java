package io.millrace.job.streams.source;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.connectors.kafka.event.EventColumn;
import io.millrace.connectors.kafka.event.EventTable;
import io.millrace.job.streams.catalog.Catalog;
import io.millrace.job.streams.catalog.EventStream;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** State that was written once must stay readable. */
class StreamStateTest {
  @Test
  void theFirstFormatIsRead() throws IOException {
    String enumerator =
        """
        {"catalog": {"config": "{}", "streams": {"s": {"name": "S", "table": {"name": "s",
          "columns": [{"name": "a_b", "path": ["a", "b"], "type": "Int64", "declared": true}],
          "ttlMillis": 5, "mostColumns": 0, "version": "/s/2", "rejected": {"/s/2": "why"}},
          "datacenters": {"x.S": "x"}, "partitions": {"x.S": 2}, "highVolume": true, "canary": null, "judgedSince": 7}}},
         "assigned": ["s/x.S/0"]}\
        """;
    EventColumn column = new EventColumn("a_b", List.of("a", "b"), "Int64", true);
    EventTable table = new EventTable("s", List.of(column), 5, 0, "/s/2", Map.of("/s/2", "why"));
    EventStream stream =
        new EventStream("S", table, Map.of("x.S", "x"), Map.of("x.S", 2), true, null, 7);
    assertThat(
            new JsonState<>(StreamEnumerator.State.class)
                .deserialize(1, enumerator.getBytes(UTF_8)))
        .isEqualTo(
            new StreamEnumerator.State(new Catalog("{}", Map.of("s", stream)), Set.of("s/x.S/0")));
    byte[] split =
        "{\"table\": \"s\", \"topic\": \"x.S\", \"partition\": 1, \"offset\": 9}".getBytes(UTF_8);
    assertThat(new JsonState<>(StreamSplit.class).deserialize(1, split))
        .isEqualTo(new StreamSplit("s", "x.S", 1, 9));
    assertThatThrownBy(() -> new JsonState<>(StreamSplit.class).deserialize(2, split))
        .hasMessageContaining("newer Millrace");
  }
}
