package io.millrace.sandbox.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.sandbox.job.Contents;
import io.millrace.sandbox.servers.PostgresDatabase;
import io.millrace.sandbox.soak.ClickHouseProxy;
import io.millrace.sandbox.soak.ClickHouseProxy.Fate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/**
 * Halts every table's commit just before or just after one of its steps, and ends the job there. A
 * committer has four workers, so no pipeline has more tables than that.
 */
class CommitCrashTest extends KafkaJobs {
  private static final String PATH = "path: {hierarchy: h, owners: [{column: node}]}";
  private static final String FINAL =
      " final settings do_not_merge_across_partitions_select_final = 1";

  /** What the statements of each step hold. */
  private enum Step {
    SCHEMA("ADD COLUMN"),
    ROWS("FORMAT Native"),
    MOVE("transform("),
    SWEEP("_version + 1 AS _version"),
    LEDGER("(pipeline, `table`, sequence");

    final String text;

    Step(String text) {
      this.text = text;
    }
  }

  private ClickHouseProxy proxy;
  private PostgresDatabase source;
  private int round;

  @BeforeEach
  void connect() throws Exception {
    proxy = new ClickHouseProxy(pipeline.clickHouse().url());
    pipeline.reachClickHouseAt(proxy.url());
    source = pipeline.postgres();
    source.execute(
        """
        create table nodes (id int primary key, line int[]);
        insert into nodes select n, array[n] from generate_series(1, 5) n;
        create table items (id serial primary key, node int, n int);
        insert into items (node, n) select 1 + n % 5, n from generate_series(1, 100) n\
        """);
  }

  @AfterEach
  void disconnect() {
    proxy.close();
  }

  private void start(String tables) throws Exception {
    define("hierarchies: {h: {postgres: nodes, ancestors: line}}\ntables:\n" + tables);
    pipeline.start(1);
    pipeline.awaitCaughtUp();
  }

  private void moveSomeNodes() {
    source.execute("update nodes set line = array[%d, id] where id <= 3".formatted(100 + round));
  }

  private void crashAt(Step step, Fate fate, Set<String> tables, Runnable change) throws Exception {
    Set<String> written = ConcurrentHashMap.newKeySet();
    Set<String> halted = ConcurrentHashMap.newKeySet();
    proxy.decide(statement -> {
      List<String> about =
          tables.stream().filter(table -> statement.contains(".`" + table + "`")).toList();
      if (about.stream().anyMatch(halted::contains) || halted.containsAll(tables)) {
        return Fate.REFUSE;
      }
      written.addAll(about);
      boolean halts =
          statement.contains(step.text)
              && halted.addAll(step == Step.LEDGER && !written.isEmpty() ? tables : about);
      return halts ? fate : Fate.PASS;
    });
    round++;
    change.run();
    pipeline.await("the step " + step + " of " + tables, () -> halted.containsAll(tables));
    pipeline.crash();
    proxy.decide(statement -> Fate.PASS);
    pipeline.start(1 + round % 2);
    pipeline.awaitCaughtUp();
  }

  @Test
  void postgresTables() throws Exception {
    start(
        """
          mirror: {postgres: items, order-by: [n, id]}
          sorted: {postgres: items, %1$s}
          parted: {postgres: items, order-by: [id], partition-by: length(path), %1$s}
        """
            .formatted(PATH));
    for (Step step : Step.values()) {
      for (Fate fate : List.of(Fate.REFUSE, Fate.DROP_REPLY)) {
        crashAt(
            step,
            fate,
            step == Step.MOVE ? Set.of("sorted", "parted") : Set.of("mirror", "sorted", "parted"),
            () -> changeItems(step));
        String paths =
            "select items.id, n, array_to_string(line, '/') || '/' from items join nodes on nodes.id = node";
        String when = " after " + fate + " at " + step;
        Contents.assertSame(
            "mirror" + when,
            pipeline.clickHouse().rows("select id, n from mirror" + FINAL),
            source.rows("select id, n from items"));
        for (String table : List.of("sorted", "parted")) {
          Contents.assertSame(
              table + when,
              pipeline.clickHouse().rows("select id, n, path from " + table + FINAL),
              source.rows(paths));
        }
      }
    }
  }

  private void changeItems(Step step) {
    source.execute(
        (step == Step.SCHEMA ? "alter table items add c" + round + " int;" : "")
            + (step == Step.SWEEP ? "truncate items;" : "")
            + """
            insert into items (node, n) select 1 + n %% 5, n from generate_series(1, 20) n;
            update items set n = n + 1, node = 1 + node %% 5 where id %% 7 = %1$d %% 7;
            delete from items where id %% 13 = %1$d\
            """
                .formatted(round));
    moveSomeNodes();
  }

  @Test
  void kafkaTables() throws Exception {
    start(
        """
          every: {partition-by: id, %1$s}
          first: {mode: dedup, key: id, %1$s}
          last: {mode: upsert, key: id, order-by: [n, id], %1$s}
          placed: {%2$s, %1$s}
        """
            .formatted("kafka: TOPIC, columns: {id: Int32, n: Int64, node: Int32}", PATH));
    List<String> every = new ArrayList<>();
    Map<Integer, String> first = new HashMap<>();
    Map<Integer, String> last = new HashMap<>();
    for (Step step : List.of(Step.ROWS, Step.MOVE, Step.LEDGER)) {
      for (Fate fate : List.of(Fate.REFUSE, Fate.DROP_REPLY)) {
        crashAt(
            step,
            fate,
            step == Step.MOVE ? Set.of("placed") : Set.of("every", "first", "last", "placed"),
            () -> {
              for (int id = round; id < round + 3; id++) {
                send(0, "{'id': %d, 'n': %d, 'node': 1}".formatted(id, round));
                every.add(id + " " + round);
                first.putIfAbsent(id, id + " " + round);
                last.put(id, id + " " + round);
              }
              moveSomeNodes();
            });
        assertThat(select("id, n from every")).containsExactlyInAnyOrderElementsOf(every);
        assertThat(select("id, n from first")).containsExactlyInAnyOrderElementsOf(first.values());
        assertThat(select("id, n from last final"))
            .containsExactlyInAnyOrderElementsOf(last.values());
        assertThat(select("path, count() from placed final group by path"))
            .containsExactly((100 + round) + "/1/ " + every.size());
      }
    }
  }
}
