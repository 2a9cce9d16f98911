package io.millrace.sandbox.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.connectors.row.Refusal;
import io.millrace.job.rewind.Rewind;
import io.millrace.job.rewind.Savepoint;
import io.millrace.sandbox.servers.PostgresDatabase;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;

class RewindTest extends KafkaJobs {
  private static final String COLUMNS = "kafka: TOPIC, columns: {id: Int32, n: Int32}";
  private static final String ALL = "all: {" + COLUMNS + "}";
  private static final String MODES =
      ALL
          + ", first: {mode: dedup, key: id, %1$s}, last: {mode: upsert, key: id, order-by: [n, id], %1$s}"
              .formatted(COLUMNS);

  private Path run() throws Exception {
    pipeline.start(2);
    pipeline.awaitCaughtUp();
    return pipeline.stop();
  }

  private Path runFrom(Path savepoint) throws Exception {
    pipeline.startFrom(savepoint, 1);
    pipeline.awaitCaughtUp();
    return pipeline.stop();
  }

  private void assertRefused(Savepoint savepoint, String reason) {
    List<String> ledger = select("* from _millrace_commits final order by all");
    assertThatThrownBy(() -> Rewind.to(pipeline.read(), savepoint))
        .isInstanceOf(Refusal.class)
        .hasMessageContaining(reason);
    assertThat(select("* from _millrace_commits final order by all")).isEqualTo(ledger);
  }

  private void assertEachRecordOnce() {
    assertThat(select("id, n from all")).containsExactlyInAnyOrder("1 1", "2 2", "1 3", "3 4");
    assertThat(select("id, n from first")).containsExactlyInAnyOrder("1 1", "2 2", "3 4");
    assertThat(select("id, n from last final")).containsExactlyInAnyOrder("1 3", "2 2", "3 4");
    assertThat(select("id, n from mirror final")).containsExactlyInAnyOrder("1 9", "3 3");
    assertThat(select("payload from _millrace_dead_letters where table = 'all'"))
        .containsExactlyInAnyOrder("early", "late");
  }

  @Test
  void everyKindOfTableGoesBackAndNothingIsDoubled() throws Exception {
    PostgresDatabase source = pipeline.postgres();
    source.execute(
        "create table t (id int primary key, n int); insert into t values (1, 1), (2, 2)");
    String tables = "tables: {mirror: {postgres: t, order-by: [n, id]}, " + MODES;
    define(tables + "}");
    send(0, "{'id': 1, 'n': 1}", "early", "{'id': 2, 'n': 2}");
    Path older = run();
    send(0, "{'id': 1, 'n': 3}", "late", "{'id': 3, 'n': 4}");
    source.execute("update t set n = 9; delete from t where id = 2; insert into t values (3, 3)");
    define(tables + ", added: {" + COLUMNS + "}}");
    pipeline.start(2);
    pipeline.awaitCaughtUp();
    assertThatThrownBy(() -> Rewind.to(pipeline.read(), Savepoint.read(older)))
        .hasMessageContaining("Stop");
    Path abandoned = pipeline.stop();

    assertThat(millrace("rewind P --to " + older))
        .contains("all: its newer rows were deleted", "mirror: will be loaded again");
    assertThat(select("id, n from all")).containsExactlyInAnyOrder("1 1", "2 2");
    // As after a rewind that was cut short.
    millrace("rewind P --to " + older);
    Path later = runFrom(older);
    assertEachRecordOnce();
    assertThat(select("n from added")).containsExactlyInAnyOrder("1", "2", "3", "4");
    assertRefused(Savepoint.read(abandoned), "An earlier rewind");

    millrace("rewind P --to " + later);
    runFrom(later);
    assertEachRecordOnce();

    millrace("rewind P --to start");
    assertThat(select("id from all")).isEmpty();
    runFrom(null);
    assertEachRecordOnce();
  }

  @Test
  void whatCouldNotBeStoredAgainIsNotRemoved() throws Exception {
    define("tables: {" + ALL + "}");
    send(0, "{'id': 1, 'n': 1}");
    Savepoint older = Savepoint.read(run());
    send(0, "{'id': 2, 'n': 2}", "{'id': 3, 'n': 3}");
    run();

    define("tables: {other: {" + COLUMNS + "}}");
    assertRefused(older, "the pipeline file does not");
    define("tables: {all: {start: latest, " + COLUMNS + "}}");
    assertRefused(Savepoint.START, "start: latest");
    define("tables: {" + ALL.replace("TOPIC", "TOPIC-next") + "}");
    assertRefused(older, "it no longer reads " + topic + ",");
    define("tables: {" + ALL + "}");
    admin
        .deleteRecords(Map.of(new TopicPartition(topic, 0), RecordsToDelete.beforeOffset(2)))
        .all()
        .get();
    assertRefused(older, topic + "/0 offsets 1 to 1");
    assertRefused(Savepoint.START, topic + "/0 offsets 0 to 1");
    assertThat(select("id from all")).hasSize(3);
  }

  @Test
  void aDeleteThatKafkaMayHaveCompactedAwayIsUndoneOnlyWithAllElse() throws Exception {
    var compacted =
        new NewTopic(topic + "-keys", 1, (short) 1).configs(Map.of("cleanup.policy", "compact"));
    admin.createTopics(List.of(compacted)).all().get();
    define(
        "tables: {last: {mode: upsert, key: id, "
            + COLUMNS.replace("TOPIC", compacted.name())
            + "}}");
    send(new ProducerRecord<>(compacted.name(), "{\"id\": 1}", "{\"id\": 1, \"n\": 1}"));
    Savepoint older = Savepoint.read(run());
    send(new ProducerRecord<>(compacted.name(), "{\"id\": 1}", null));
    run();

    assertRefused(older, "the deletes since the savepoint");
    millrace("rewind P --to start");
    assertThat(select("id from last")).isEmpty();
  }

  @Test
  void aKafkaTableWithAPathGoesBackOnlyToTheStart() throws Exception {
    pipeline
        .postgres()
        .execute(
            "create table nodes (id int primary key, parent int); insert into nodes values (1, null), (2, null)");
    define(
        "hierarchies: {h: {postgres: nodes, parent: parent}}\ntables: {placed: {path: {hierarchy: h, owners: [{column: id}]}, "
            + COLUMNS
            + "}}");
    send(0, "{'id': 2, 'n': 1}");
    Path older = run();
    pipeline.postgres().execute("update nodes set parent = 1 where id = 2");
    run();

    assertRefused(Savepoint.read(older), "it has a path");
    millrace("rewind P --to start");
    runFrom(null);
    assertThat(select("path from placed final")).containsExactly("1/2/");
  }
}
