package io.millrace.sandbox.kafka;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;

class KafkaModesTest extends KafkaJobs {
  /** Each has a source of its own, with its own share of Flink's network buffers. */
  @Test
  void seventyTablesRunInOneEmbeddedJob() throws Exception {
    define(
        IntStream.range(0, 70)
            .mapToObj(n -> "  t" + n + ": {kafka: TOPIC, mode: append, columns: {id: Int32}}\n")
            .collect(joining("", "tables:\n", "")));
    send(0, "{'id': 7}");
    pipeline.start(2);
    pipeline.awaitCaughtUp();
    assertThat(select("count(), sum(id) from merge('^t[0-9]')")).containsExactly("70 490");
  }

  private record Score(String player, int at, int level, boolean gone) {}

  @Test
  void everyModeEqualsItsModelThroughCrashesAndRescales() throws Exception {
    define(
        """
        tables:
          every: {kafka: TOPIC, columns: &all {player: String, at: Int32, level: Int32, gone: Bool}}
          first: {kafka: TOPIC, mode: dedup, key: player, columns: *all}
          last: {kafka: TOPIC, mode: upsert, key: player, compare: at, delete-column: gone,
                 order-by: [level, player], partition-by: level % 3, columns: *all}
          sums: {kafka: TOPIC, mode: upsert, key: player, merge: {at: increment, level: max}, columns: *all}
        """);
    Random random = new Random(4);
    List<Score> sent = new ArrayList<>();
    send(0, "{'player': ");
    for (int parallelism : List.of(2, 3, 1)) {
      pipeline.crash();
      pipeline.start(parallelism);
      sendScores(random, sent);
      pipeline.awaitCaughtUp();
      sendScores(random, sent);
      Thread.sleep(random.nextInt(200));
    }
    pipeline.awaitCaughtUp();

    Map<String, Score> first = new HashMap<>();
    Map<String, Score> last = new HashMap<>();
    Map<String, Score> sums = new HashMap<>();
    for (Score score : sent) {
      first.putIfAbsent(score.player, score);
      last.merge(score.player, score, (old, given) -> given.at >= old.at ? given : old);
      sums.merge(
          score.player,
          score,
          (old, given) ->
              new Score(old.player, old.at + given.at, Math.max(old.level, given.level), false));
    }
    last.values().removeIf(Score::gone);
    assertHolds("every", sent);
    assertHolds("first", first.values());
    assertHolds("last final", last.values());
    assertHolds("sums final", sums.values());
    assertThat(select("count() - uniqExact(_version) from every")).containsExactly("0");
    assertThat(select("table from _millrace_dead_letters"))
        .containsExactlyInAnyOrder("every", "first", "last", "sums");
  }

  private void sendScores(Random random, List<Score> sent) {
    for (int partition = 0; partition < 4; partition++) {
      String[] records = new String[300];
      for (int i = 0; i < records.length; i++) {
        Score score =
            new Score(
                "p" + (4 * random.nextInt(400) + partition),
                random.nextInt(30),
                random.nextInt(100),
                random.nextInt(8) == 0);
        sent.add(score);
        records[i] =
            "{'player': '%s', 'at': %d, 'level': %d, 'gone': %b}"
                .formatted(score.player, score.at, score.level, score.gone);
      }
      send(partition, records);
    }
  }

  private void assertHolds(String table, Collection<Score> expected) {
    assertThat(select("player, at, level from " + table).stream().sorted().toList())
        .as(table)
        .isEqualTo(
            expected.stream()
                .map(it -> it.player + " " + it.at + " " + it.level)
                .sorted()
                .toList());
  }

  @Test
  void aRecordWithoutAValueDeletesInAnUpsertTableAloneAndKeysDoNotRunTogether() throws Exception {
    define(
        """
        tables:
          first: {kafka: TOPIC, mode: dedup, key: [a, b], columns: &all {a: String, b: String}}
          last: {kafka: TOPIC, mode: upsert, key: [a, b], columns: *all}
        """);
    send(0, "{'a': 'x,y', 'b': 'z'}", "{'a': 'x', 'b': 'y,z'}", "{'a': 'x', 'b': null}");
    send(new ProducerRecord<>(topic, 0, "{\"a\": \"x\", \"b\": \"y,z\"}", null));
    pipeline.start(2);
    pipeline.awaitCaughtUp();
    assertThat(select("a, b from first")).containsExactlyInAnyOrder("x,y z", "x y,z");
    assertThat(select("a, b from last final")).containsExactly("x,y z");
    assertThat(select("table, offset from _millrace_dead_letters"))
        .containsExactlyInAnyOrder("first 2", "last 2");
  }

  @Test
  void theRowsOfEveryModeFollowTheirOwnersPath() throws Exception {
    pipeline
        .postgres()
        .execute(
            "create table teams (id int primary key, parent int); insert into teams values (1, null), (2, null), (3, 1)");
    define(
        """
        hierarchies: {teams: {postgres: teams, parent: parent}}
        x-shared: &shared
          kafka: TOPIC
          path: {hierarchy: teams, owners: team}
          columns: {id: Int64, team: Nullable(Int32), n: Int32}
        tables:
          every: {<<: *shared}
          first: {<<: *shared, mode: dedup, key: id}
          last: {<<: *shared, mode: upsert, key: id}
          sums: {<<: *shared, mode: upsert, key: id, merge: {n: increment}}
        """);
    send(
        0,
        "{'id': 1, 'team': 3, 'n': 1}",
        "{'id': 2, 'team': 1, 'n': 1}",
        "{'id': 2, 'team': 3, 'n': 2}");
    pipeline.start(2);
    pipeline.awaitCaughtUp();
    assertThat(paths("last")).containsExactly("1 1 1/3/", "2 2 1/3/");

    pipeline.postgres().execute("update teams set parent = 2 where id = 3");
    pipeline.awaitCaughtUp();
    assertThat(paths("every")).containsExactly("1 1 2/3/", "2 1 1/", "2 2 2/3/");
    assertThat(paths("first")).containsExactly("1 1 2/3/", "2 1 1/");

    send(0, "{'id': 1, 'n': 5}");
    pipeline.awaitCaughtUp();
    assertThat(paths("last")).containsExactly("1 5 0/", "2 2 2/3/");
    assertThat(paths("sums")).containsExactly("1 6 2/3/", "2 3 2/3/");
  }

  private List<String> paths(String table) {
    return select("id, n, path from " + table + " final order by id, n");
  }
}
