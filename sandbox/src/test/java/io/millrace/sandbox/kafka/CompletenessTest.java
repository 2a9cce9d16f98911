package io.millrace.sandbox.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.connectors.clickhouse.server.Fence;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class CompletenessTest extends StreamJobs {
  private static final String BOTH =
      "'topics': ['eqiad.P', 'codfw.P'], 'canary_events_enabled': true";
  private static final int PERIOD = 2;

  @BeforeEach
  void defineAStreamInTwoDatacenters() throws Exception {
    defineStreams("period: " + PERIOD + "s");
    configure("P", BOTH);
    create(2, "eqiad.P");
  }

  @Test
  void aStalledPartitionHoldsItsPeriodOpenAcrossARestart() throws Exception {
    configure("P.quiet", "'topics': ['P']");
    pipeline.start(2);
    pipeline.awaitCaughtUp();
    pipeline.await(
        "a complete period",
        () -> !select("1 from _millrace_completeness where state = 'complete'").isEmpty());

    Instant time;
    try (var stalling =
        Topics.producer(Map.of("transactional.id", topic, "transaction.timeout.ms", "600000"))) {
      stalling.initTransactions();
      stalling.beginTransaction();
      // The first transaction of a broker is slow, so the event's time is taken once it is open.
      stalling
          .send(
              new ProducerRecord<>(
                  named("eqiad.P"), 1, null, "{\"meta\": {\"domain\": \"canary\"}}"))
          .get();
      time = Instant.now().plusSeconds(PERIOD);
      stalling
          .send(new ProducerRecord<>(named("eqiad.P"), 1, null, event(time).replace('\'', '"')))
          .get();
      sendTo("eqiad.P", 0, event(time));
      awaitPeriod(time, "late 1 ['eqiad.P']");

      pipeline.crash();
      pipeline.start(1);
      awaitPeriod(Instant.now(), "late 0 ['eqiad.P']");
      assertThat(period(time)).isEqualTo(named("late 1 ['eqiad.P']"));
      assertThat(millrace("completeness P", 1))
          .contains(named("Late: P, from"), named("canary in eqiad.P."))
          .doesNotContain("quiet");
      stalling.commitTransaction();
    }
    pipeline.await("completion", () -> period(time).startsWith("complete"));
    assertThat(period(time)).isEqualTo("complete 2 []");
    assertThat(select("count() from P")).containsExactly("2");
    assertThat(
            admin
                .listOffsets(Map.of(new TopicPartition(topic, 0), OffsetSpec.latest()))
                .all()
                .get()
                .values())
        .as("a stream without canaries")
        .allMatch(end -> end.offset() == 0);
  }

  @Test
  void aSilentDatacenterHoldsPeriodsOpenAndSoDoALateLetterAndAJobThatIsDown() throws Exception {
    admin
        .createTopics(
            List.of(
                new NewTopic(named("codfw.P"), 1, (short) 1)
                    .configs(Map.of("max.message.bytes", "10"))))
        .all()
        .get();
    pipeline.start(2);
    pipeline.awaitCaughtUp();
    Instant time = Instant.now().plusSeconds(PERIOD);
    try (var clickhouse = pipeline.read().clickhouse().connect()) {
      Fence letters = new Fence(clickhouse, "_millrace_dead_letters");
      letters.raise("held");
      send(new ProducerRecord<>(named("eqiad.P"), 0, time.toEpochMilli(), null, "no event"));
      awaitPeriod(time, "late 0 ['codfw.P','eqiad.P']");
      letters.lift("held");
    }
    awaitPeriod(time, "late 0 ['codfw.P']");

    var silent = new ConfigResource(ConfigResource.Type.TOPIC, named("codfw.P"));
    var reset =
        new AlterConfigOp(new ConfigEntry("max.message.bytes", ""), AlterConfigOp.OpType.DELETE);
    admin.incrementalAlterConfigs(Map.of(silent, List.of(reset))).all().get();
    pipeline.await("completion", () -> period(time).equals("complete 0 []"));
    assertThat(select("sum(dead_letters) from _millrace_completeness")).containsExactly("1");

    pipeline.stop();
    Instant down = Instant.now();
    Thread.sleep(TimeUnit.SECONDS.toMillis(2 * PERIOD));
    assertThat(period(down)).isEqualTo(named("late 0 ['codfw.P','eqiad.P']"));
    assertThat(period(time)).isEqualTo("complete 0 []");
    millrace("rewind P --to start");
    assertThat(period(time)).startsWith("late");
  }

  private static String event(Instant time) {
    return "{'meta': {'dt': '" + time + "'}}";
  }

  private String period(Instant time) {
    return String.join(
        "",
        select(
            "state, rows, waiting_for from _millrace_completeness where toInt64(start) = "
                + time.getEpochSecond() / PERIOD * PERIOD));
  }

  private void awaitPeriod(Instant time, String expected) throws Exception {
    pipeline.await(
        expected,
        () -> {
          assertThat(period(time)).doesNotStartWith("complete");
          return period(time).equals(named(expected));
        });
  }
}
