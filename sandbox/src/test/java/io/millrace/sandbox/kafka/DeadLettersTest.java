package io.millrace.sandbox.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.util.List;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.junit.jupiter.api.Test;

class DeadLettersTest extends KafkaJobs {
  private static final String TABLES =
      """
      tables:
        every: {kafka: TOPIC, columns: &all {id: String, n: %s, trace: {type: String, from: _headers.trace, default: none}}}
        first: {kafka: TOPIC, mode: dedup, key: id, columns: *all}
      """;
  private static final String HOSTILE = "\033[2J\n'; drop table every; --";

  @Test
  void lettersAreListedAsTextReplayedOnceThroughTheRulesAndPurged() throws Exception {
    define(TABLES.formatted("Int32"));
    assertThat(millrace("dead-letters list P")).isEqualTo("There are no dead letters.");
    send(0, "{'id': 'a', 'n': 1}", "{'id': 'a', 'n': 3000000000}");
    send(
        new ProducerRecord<>(
            topic,
            0,
            "k",
            "{\"id\": \"b\", \"n\": 4000000000}",
            List.of(new RecordHeader("trace", "t1".getBytes(UTF_8)))));
    send(new ProducerRecord<>(topic, 0, null, HOSTILE));
    pipeline.start(2);
    pipeline.awaitCaughtUp();
    assertThat(millrace("dead-letters list P --table first --limit 2"))
        .contains("\\u001b[2J", "4000000000 does not fit Int32", topic + "/0 offset 2")
        .doesNotContain("\033", "3000000000", "  every");
    assertThat(listed().findValuesAsText("payload")).hasSize(6).contains(HOSTILE);

    pipeline.stop();
    define(TABLES.formatted("Int64"));
    // The job is down, so the request outlives its command, and nothing removes the spent letter.
    millrace("dead-letters replay P --table=every --limit=1 --timeout=1ms", 1);
    pipeline.start(2);
    pipeline.await("replaying", () -> listed().size() == 5);
    pipeline.crash();
    pipeline.start(1);

    assertThat(millrace("dead-letters replay P").lines())
        .containsExactly("every: 1 taken, 1 still dead.", "first: 2 taken, 1 still dead.");
    assertThat(millrace("dead-letters replay P --table every --json"))
        .isEqualTo("[{\"table\":\"every\",\"taken\":0,\"staying\":1}]");
    assertThat(select("id, n, trace from every"))
        .containsExactlyInAnyOrder("a 1 none", "a 3000000000 none", "b 4000000000 t1");
    assertThat(select("id, n from first")).containsExactlyInAnyOrder("a 1", "b 4000000000");
    assertThat(select("payload from _millrace_dead_letters")).containsExactly(HOSTILE, HOSTILE);

    assertThat(millrace("dead-letters purge P --table every --json")).isEqualTo("{\"removed\":1}");
    assertThat(select("table from _millrace_dead_letters")).containsExactly("first");
  }

  private JsonNode listed() throws IOException {
    return new ObjectMapper().readTree(millrace("dead-letters list P --json"));
  }
}
