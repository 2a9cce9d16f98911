package io.millrace.sandbox.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.connectors.clickhouse.server.ClickHouse;
import io.millrace.job.check.Preflight;
import io.millrace.sandbox.servers.Database;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;

class KafkaRecoveryTest extends KafkaJobs {
  private static final String NUMBERS =
      "numbers: {kafka: TOPIC, partition-by: n, columns: {n: Int32}}";

  @Test
  void keysExpireByTheRecordsTimeAndNotByDowntime() throws Exception {
    define(
        """
        tables:
          first: {kafka: TOPIC, mode: dedup, key: id, ttl: 10ms, time-column: at,
                  columns: {id: String, at: {type: DateTime64(3), format: epoch-millis}}}
        """);
    String record = "{'id': 'a', 'at': 1000}";
    send(0, Collections.nCopies(20, record).toArray(String[]::new));
    send(0, "{'id': 'wrong', 'at': 7000000000000}");
    pipeline.start(2);
    pipeline.awaitCaughtUp();
    pipeline.stop();
    pipeline.start(2);
    pipeline.awaitCaughtUp();
    send(0, Collections.nCopies(20, record).toArray(String[]::new));
    pipeline.awaitCaughtUp();
    assertThat(select("id from first")).containsExactlyInAnyOrder("a", "wrong");

    // Only a key that has left the state lets the same record in.
    String[] later = Collections.nCopies(20, "{'id': 'b', 'at': 9000}").toArray(String[]::new);
    for (int tries = 0; tries < 3 && select("id from first where id = 'a'").size() == 1; tries++) {
      for (int round = 0; round < 2; round++) {
        send(0, later);
        pipeline.awaitCaughtUp();
      }
      pipeline.stop();
      pipeline.start(1);
      send(0, record);
      pipeline.awaitCaughtUp();
    }
    assertThat(select("id from first")).containsExactlyInAnyOrder("a", "a", "b", "wrong");
  }

  @Test
  void aGapStopsTheJobUntilItIsAcceptedAndTablesCanBeAddedButNotComeBack() throws Exception {
    define("tables: {" + NUMBERS + "}");
    send(0, "{'n': 0}");
    pipeline.start(1);
    pipeline.awaitCaughtUp();
    pipeline.stop();
    send(0, "{'n': 1}", "{'n': 2}", "{'n': 3}");
    admin
        .deleteRecords(Map.of(new TopicPartition(topic, 0), RecordsToDelete.beforeOffset(3)))
        .all()
        .get();
    pipeline.start(1);
    assertThat(pipeline.awaitFailure())
        .hasStackTraceContaining("/0 offsets 1 to 2")
        .hasStackTraceContaining("--accept-gap");

    assertThat(millrace("resync P numbers --accept-gap")).contains(topic + "/0 before offset 3");
    String added = NUMBERS.replace("numbers", "added");
    define("tables: {" + added + ", " + NUMBERS + "}");
    pipeline.start(1);
    pipeline.awaitCaughtUp();
    assertThat(select("n from numbers")).containsExactlyInAnyOrder("0", "3");
    assertThat(select("n from added")).containsExactly("3");

    pipeline.stop();
    define("tables: {" + NUMBERS + "}");
    pipeline.start(1);
    pipeline.stop();
    define("tables: {" + added + ", " + NUMBERS + "}");
    pipeline.start(1);
    assertThat(pipeline.awaitFailure()).hasStackTraceContaining("stored twice");
  }

  @Test
  void checkRefusesARuleThatTheStateWouldNotFit() throws Exception {
    String table =
        "tables: {t: {kafka: TOPIC, key: id, columns: {id: Int64, a: DateTime, b: DateTime}, %s}}";
    for (List<String> change :
        List.of(
            List.of("mode: dedup", "mode: dedup, hash: murmur3-128"),
            List.of("mode: dedup, ttl: 1d, time-column: a", "mode: dedup, ttl: 1d, time-column: b"),
            List.of("mode: upsert, compare: a", "mode: upsert, compare: b"),
            List.of("mode: upsert", "mode: upsert, merge: {a: max}"))) {
      define(table.formatted(change.get(0)));
      try (ClickHouse clickhouse = pipeline.read().clickhouse().connect()) {
        clickhouse.execute(clickhouse.sql().createDatabase());
        clickhouse.execute("drop table if exists " + clickhouse.sql().table("t"));
        clickhouse.execute(
            clickhouse.sql().createTable(pipeline.read().kafkaFeeds().get(0).table().definition()));
      }
      assertThat(Preflight.survey(pipeline.read()).problems()).isEmpty();
      define(table.formatted(change.get(1)));
      assertThat(Preflight.survey(pipeline.read()).problems())
          .singleElement()
          .asString()
          .contains("rule cannot change");
    }
  }

  /** Each statement stands for what else became of an insert whose ledger row was never written. */
  @Test
  void anInsertThatLandedWhollyOrInPartIsStoredOnceAndEqualBatchesAreAllStored() throws Exception {
    define("tables: {" + NUMBERS + "}");
    Database target = pipeline.clickHouse();
    pipeline.start(1);
    pipeline.awaitCaughtUp();
    int batches = 0;
    for (String fate :
        List.of(
            "delete where n = 2 and _version > %d settings mutations_sync = 1",
            "delete where _version > %d settings mutations_sync = 1",
            "modify setting non_replicated_deduplication_window = 0")) {
      long before = target.number("select max(_version) from numbers");
      long rows = 3L * ++batches;
      target.execute("alter table _millrace_commits add constraint shut check rows < " + rows);
      send(0, "{'n': 1}", "{'n': 2}", "{'n': 3}");
      pipeline.allowFailovers();
      pipeline.await("inserting", () -> target.number("select count() from numbers") == rows);
      pipeline.crash();
      target.execute("alter table numbers " + fate.formatted(before));
      target.execute("alter table _millrace_commits drop constraint shut");
      pipeline.start(1);
      pipeline.awaitCaughtUp();
      assertThat(select("n, count() from numbers group by n"))
          .as(fate)
          .containsExactlyInAnyOrder("1 " + batches, "2 " + batches, "3 " + batches);
    }
  }
}
