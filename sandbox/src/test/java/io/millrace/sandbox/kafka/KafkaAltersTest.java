package io.millrace.sandbox.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.millrace.connectors.clickhouse.server.AlterRow;
import io.millrace.connectors.clickhouse.server.ClickHouse;
import io.millrace.connectors.clickhouse.server.ClickHouseServer;
import io.millrace.connectors.row.Refusal;
import io.millrace.job.alter.Alter;
import io.millrace.job.alter.Alters;
import io.millrace.job.alter.Details;
import io.millrace.sandbox.job.Altering;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class KafkaAltersTest extends AlterJobs {
  @Test
  void anErasedValueIsInNoFileAndAllElseIsKept() throws Exception {
    tables(EVERY + FIRST + LAST);
    pipeline.start(2);
    store("1 1 " + secret, "2 1 b", "3 2 c", "4 3 old");
    store("1 1 changed", "2 2 " + secret, "5 4 " + secret);
    List<Alter> alters = new ArrayList<>();
    for (String table : List.of("every", "first", "last")) {
      alters.add(altering.stage(pipeline.name() + "." + table + " DELETE" + isSecret()));
    }
    Alter second = altering.stage("every UPDATE email = concat(email, '!') WHERE id > 2");
    store("4 3 " + secret, "6 5 " + secret, "7 2 g");

    assertThat(alters.get(0).details().tasks())
        .extracting(Details.Task::partition)
        .containsExactly("1", "2", "4");
    assertThat(rows("every")).hasSize(10);
    assertThat(altering.placesOf(secret)).isNotEmpty();
    for (Alter alter : alters) {
      alter.commit();
    }

    assertThat(altering.placesOf(secret)).isEmpty();
    assertThat(altering.state(second)).isEqualTo(AlterRow.State.STALE);
    second.commit();
    store("1 1 again");
    assertThat(rows("every"))
        .containsExactly("1 1 again", "1 1 changed", "2 1 b", "3 2 c!", "4 3 old!", "7 2 g!");
    assertThat(rows("first")).containsExactly("2 1 b", "3 2 c", "4 3 old", "7 2 g");
    assertThat(rows("last final")).containsExactly("1 1 again", "3 2 c", "7 2 g");
    assertThat(altering.leftovers()).isEmpty();
  }

  @Test
  void theCommandsShowAnAlterAndTheHistoryKeepsNoValue() throws Exception {
    tables(LAST);
    pipeline.start(1);
    send(0, "{'id': 'bad'}");
    store("1 1 " + secret + "-earlier", "2 2 b");
    pipeline.clickHouse().execute("system stop merges last");
    store("1 1 " + secret);
    pipeline
        .clickHouse()
        .execute("create materialized view copies engine Log as select id from last");
    String untouched =
        "arraySort(groupArray(hash_of_all_files)) from system.parts where active and database = currentDatabase() and table = 'last' and partition = '2'";
    List<String> files = select(untouched);

    String id =
        millrace(
            "alter submit P ALTER\tTABLE\tlast\tUPDATE\temail=lower('GONE')\tWHERE\temail='"
                + secret
                + "'");
    assertThat(millrace("alter preview P " + id))
        .contains(
            "before  {\"id\":1,\"day\":1,\"email\":\"" + secret + "\"}",
            "after   {\"id\":1,\"day\":1,\"email\":\"gone\"}")
        .containsPattern("\n  1 +1 +1 .* done");
    String table =
        new ObjectMapper().readTree(millrace("alter preview P --json " + id)).get("table").asText();
    assertThat(rows(table + " final")).containsExactly("1 1 gone", "2 2 b");
    assertThat(millrace("alter commit P " + id))
        .contains("is committed", ".copies keeps", "dead letters");
    store("3 3 c");

    assertThat(rows("last final")).containsExactly("1 1 gone", "2 2 b", "3 3 c");
    assertThat(select("id from copies")).containsExactly("3");
    assertThat(select(untouched)).isEqualTo(files);
    assertThat(altering.placesOf(secret)).isEmpty();
    assertThat(millrace("alter list P"))
        .contains(id, "committed", System.getProperty("user.name"), "lower(?) WHERE email = ?");
    assertThat(millrace("alter commit P " + id)).contains("is committed");
    assertThatThrownBy(altering.alters().find(id)::cancel).hasMessageContaining("cannot be undone");
  }

  @Test
  void whatCannotBeDoneSafelyIsRefusedAndLeavesNothing() throws Exception {
    tables(
        EVERY
            + LAST
            + "  sums: {kafka: TOPIC, mode: upsert, key: id, merge: {day: max}, columns: {id: Int32, day: Int32}}\n");
    assertThatThrownBy(() -> altering.stage("last DELETE WHERE 1"))
        .hasMessageContaining("not written it yet");
    pipeline.start(1);
    store("1 1 a", "2 2 7");
    Map.ofEntries(
            Map.entry("last DELETE WHERE 1; DROP TABLE last", "Multi-statements"),
            Map.entry("last DELETE WHERE 1, DROP COLUMN day", "one of these"),
            Map.entry("last DELETE WHERE 1 SETTINGS max_threads = 1", "one of these"),
            Map.entry("last DROP PARTITION 1", "one of these"),
            Map.entry("system.last DELETE WHERE 1", "not to \"system\""),
            Map.entry("_millrace_commits DELETE WHERE 1", "has no table"),
            Map.entry("last DELETE WHERE id IN (SELECT id FROM every)", "subquery"),
            Map.entry("last DELETE WHERE 1 IN system.one", "another table"),
            Map.entry("last DELETE WHERE day < toDayOfYear(NOW())", "may not"),
            Map.entry("last UPDATE email = toString(rand()) WHERE 1", "rand may not"),
            Map.entry("last DELETE WHERE _part = 'x'", "ClickHouse refuses"),
            Map.entry("last DELETE WHERE mail = 'x'", "ClickHouse refuses"),
            Map.entry("last UPDATE mail = '' WHERE 1", "email"),
            Map.entry("last UPDATE id = 0 WHERE 1", "decides"),
            Map.entry("last UPDATE day = 0 WHERE 1", "decides"),
            Map.entry("every UPDATE _version = 0 WHERE 1", "decides"),
            Map.entry("every DROP COLUMN _deleted", "still fills"),
            Map.entry("sums DELETE WHERE 1", "partial upsert"))
        .forEach((rest, why) ->
            assertThatThrownBy(() -> altering.stage(rest), "%s", rest)
                .isInstanceOf(Refusal.class)
                .hasMessageContaining(why));
    assertThat(altering.alters().list()).isEmpty();

    Alter failing =
        altering
            .alters()
            .submit("ALTER TABLE last UPDATE email = toString(toInt32(email)) WHERE 1");
    assertThatThrownBy(failing::stage).isInstanceOf(SQLException.class);
    assertThat(millrace("alter show P " + failing.row().id()))
        .contains("It is failed", "Cannot parse");
    failing.cancel();
    assertThatThrownBy(failing::commit).hasMessageContaining("is cancelled");
    assertThat(altering.leftovers()).isEmpty();

    var server = pipeline.read().clickhouse();
    try (ClickHouse cluster =
        new ClickHouseServer(
                server.url(), server.database(), server.user(), server.password(), "main")
            .connect()) {
      Alters replicated = new Alters(pipeline.read(), cluster, "tester", 1, line -> {});
      assertThatThrownBy(() -> replicated.submit("ALTER TABLE last DELETE WHERE 1"))
          .hasMessageContaining("it is replicated");
    }
    assertThat(rows("last final")).containsExactly("1 1 a", "2 2 7");
  }

  @Test
  void aStreamsTableCanBeAltered() throws Exception {
    defineStreams("period: 1h");
    altering = new Altering(pipeline);
    configure("P", "'topics': ['P']");
    send(0, "{'meta': {'id': 'a'}, 'n': 1}", "{'n': 2}");
    pipeline.start(1);
    pipeline.awaitCaughtUp();

    assertThatThrownBy(() -> altering.stage(named("P UPDATE meta_id = '' WHERE 1")))
        .hasMessageContaining("decides");
    altering.stage(named("P UPDATE n = 0 WHERE meta_id = 'a'")).commit();
    send(0, "{'n': 3, 'extra': 4}");
    pipeline.awaitCaughtUp();

    assertThat(select("n, extra from P order by n")).containsExactly("0 NULL", "2 NULL", "3 4");
  }

  @Test
  void aRewindOrADroppedPartitionHasItStagedAgain() throws Exception {
    tables(EVERY);
    pipeline.start(1);
    store("1 1 a", "2 2 b");
    Path savepoint = pipeline.stop();
    pipeline.start(1);
    store("3 1 c", "4 3 d");
    Alter alter = altering.stage("every DELETE WHERE id = 1");
    pipeline.clickHouse().execute("alter table every drop partition 3");
    alter.stage();
    pipeline.stop();
    millrace("rewind P --to " + savepoint);
    alter.commit();

    assertThat(rows("every")).containsExactly("2 2 b");
    assertThat(altering.said())
        .contains(
            "Staging again, as a partition was dropped.",
            "Staging again, as the pipeline was rewound or given a new slot.");
    pipeline.startFrom(savepoint, 1);
    pipeline.awaitCaughtUp();
    assertThat(rows("every")).containsExactly("2 2 b", "3 1 c", "4 3 d");
  }
}
