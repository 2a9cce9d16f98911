package io.millrace.sandbox.job;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.job.alter.Alter;
import io.millrace.sandbox.soak.ClickHouseProxy.Fate;
import java.sql.Connection;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Alters and compaction on tables from PostgreSQL, whose rows change their places and move. */
class AltersTest {
  private static final String PEOPLE =
      """
      create table nodes (id int primary key, parent int);
      insert into nodes values (1, null), (2, null), (3, 1);
      create table people (id int primary key, node int, shelf int not null, name text, note text);
      insert into people select i, 3, i % 3, 'name ' || i, '' from generate_series(1, 9) i;
      """;
  private static final String TABLES =
      """
      hierarchies: {tree: {postgres: nodes, parent: parent}}
      tables:
        people: {postgres: people, partition-by: shelf, path: {hierarchy: tree, owners: node},
                 columns: {name: {codec: NONE}, note: {codec: NONE}}}
      """;

  private TestPipeline pipeline;
  private Altering altering;

  @BeforeEach
  void open() throws Exception {
    pipeline = new TestPipeline("alters");
  }

  @AfterEach
  void close() throws Exception {
    pipeline.close();
    altering.close();
  }

  private void define(String sql, String yaml) throws Exception {
    pipeline.postgres().execute(sql);
    pipeline.define(yaml);
    altering = new Altering(pipeline);
  }

  private void start() throws Exception {
    pipeline.start(1);
    pipeline.awaitCaughtUp();
  }

  private void write(String sql) throws Exception {
    pipeline.postgres().execute(sql);
    pipeline.awaitCaughtUp();
  }

  private List<String> select(String query) {
    return pipeline.clickHouse().rows("select " + query).stream()
        .map(row -> String.join(" ", row))
        .toList();
  }

  /** For more histories, give {@code -Dmillrace.seeds}. */
  static LongStream seeds() {
    return LongStream.rangeClosed(1, Long.getLong("millrace.seeds", 1));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void aCommitIsItsStatementRunAtThatMoment(long seed) throws Exception {
    Random random = new Random(seed);
    World world = new World(random);
    String items =
        "{postgres: items, exclude: ballast, %s, path: {hierarchy: tree, owners: [{column: link, link: links}, node]}}";
    define(
        World.SCHEMA + world.populate(),
        """
        hierarchies: {tree: {postgres: nodes, parent: parent, links: {links: {postgres: links, node: node}}}}
        tables: {by_path: %s, by_id: %s}
        """
            .formatted(
                items.formatted("order-by: [path, id], partition-by: shelf"),
                items.formatted("order-by: [id], partition-by: CRC32(path) % 2")));
    start();

    for (int round = 0; round < 4; round++) {
      String table = round % 2 == 0 ? "by_path" : "by_id";
      boolean deletes = round == 0 || round == 3;
      String rank = Integer.toString(random.nextInt(4));
      int depth = 2 + random.nextInt(3);
      changeRandomly(world);
      Alter alter =
          altering.stage(
              "%s %s WHERE rank = %s AND countSubstrings(path, '/') < %s"
                  .formatted(
                      table,
                      deletes ? "DELETE" : "UPDATE kind = ifNull(kind, 0) + 10",
                      rank,
                      depth));
      changeRandomly(world);

      // Whatever is buried in its own partition is gone.
      String all =
          "select id, rank, path, ifNull(kind, 0) from %s final order by id settings do_not_merge_across_partitions_select_final = 1"
              .formatted(table);
      List<List<String>> before = pipeline.clickHouse().rows(all);
      List<List<String>> expected = new ArrayList<>();
      for (List<String> row : before) {
        if (!row.get(1).equals(rank) || row.get(2).split("/").length >= depth) {
          expected.add(row);
        } else if (!deletes) {
          expected.add(
              List.of(
                  row.get(0), rank, row.get(2), Long.toString(Long.parseLong(row.get(3)) + 10)));
        }
      }
      alter.commit();

      assertThat(expected).isNotEqualTo(before);
      assertThat(pipeline.clickHouse().rows(all)).isEqualTo(expected);
      altering.compactor(Duration.ZERO).compact(table::equals);
      assertThat(pipeline.clickHouse().rows(all)).isEqualTo(expected);
    }
  }

  private void changeRandomly(World world) throws Exception {
    write(Stream.generate(world::change).limit(40).collect(joining()));
  }

  @Test
  void aMoveThatWasHalfAppliedBringsNothingBack() throws Exception {
    String secret = Altering.secret();
    define(PEOPLE + "update people set name = '" + secret + "' where id = 4", TABLES);
    altering.proxyTheJob();
    start();
    Alter alter = altering.stage("people DELETE WHERE name = '" + secret + "'");

    altering
        .proxy()
        .decide(sql ->
            sql.matches("INSERT INTO \\S+_millrace_commits.*") && isMoved()
                ? Fate.REFUSE
                : Fate.PASS);
    pipeline.postgres().execute("update nodes set parent = 2 where id = 3");
    pipeline.await("the move", this::isMoved);
    pipeline.crash();
    altering.proxy().decide(sql -> Fate.PASS);
    alter.commit();
    start();

    assertThat(select("groupArraySorted(9)(id), path from people final group by path"))
        .containsExactly("[1,2,3,5,6,7,8,9] 2/3/");
    assertThat(altering.placesOf(secret)).isEmpty();
    assertThat(altering.alters().warnings("people"))
        .singleElement()
        .asString()
        .contains("PostgreSQL stays the truth");
  }

  private boolean isMoved() {
    return pipeline.clickHouse().number("select count() from people where path = '2/3/'") > 0;
  }

  @Test
  void aTruncateOrANewColumnHasItStagedAgainAndAnUnfilledColumnCanBeDropped() throws Exception {
    String secret = Altering.secret();
    define(PEOPLE, TABLES);
    start();
    Alter delete = altering.stage("people DELETE WHERE id = 1");
    write(
        "truncate people; insert into people values (1, 3, 0, 'a', ''), (20, 3, 1, 'b', '"
            + secret
            + "')");
    delete.commit();
    assertThat(select("id from people final")).containsExactly("20");

    Alter update = altering.stage("people UPDATE name = upper(name) WHERE 1");
    write("alter table people add column age int default 7");
    update.commit();
    assertThat(select("id, name, age from people final")).containsExactly("20 B 7");
    assertThat(altering.said())
        .contains(
            "Staging again, as the table was loaded or truncated.",
            "Staging again, as the table's definition changed.");

    assertThatThrownBy(() -> altering.stage("people DROP COLUMN note"))
        .hasMessageContaining("still fills \"note\"");
    pipeline.stop();
    pipeline.define(TABLES.replace(", note: {codec: NONE}}", "}, exclude: note"));
    start();
    assertThat(select("id from people final")).as("the load undid the delete").contains("1");
    write("delete from people where id = 1");
    Alter drop = altering.stage("people DROP COLUMN note");
    write("insert into people values (21, 3, 2, 'c', '', 8)");
    assertThat(altering.placesOf(secret)).isNotEmpty();
    drop.commit();
    write("insert into people values (22, 3, 2, 'd', '', 9)");

    assertThat(select("* except (_version, _deleted, name) from people final order by id"))
        .containsExactly("20 3 1 7 1/3/", "21 3 2 8 1/3/", "22 3 2 9 1/3/");
    assertThat(altering.placesOf(secret)).isEmpty();
  }

  @Test
  void aTableThatIsLoadingIsNotAlteredAndKeepsItsTombstones() throws Exception {
    define(PEOPLE, TABLES);
    start();
    write("delete from people where id = 1");
    pipeline.stop();
    pipeline.define(TABLES.replace("partition-by", "filter: id < 9, partition-by"));
    try (Connection open = pipeline.postgres().connect();
        Statement holdsUpTheLoad = open.createStatement()) {
      holdsUpTheLoad.execute("begin; select pg_current_xact_id()");
      pipeline.start(1);
      pipeline.await(
          "the load",
          () ->
              select(
                      "mapContains(positions, 'load') from _millrace_commits final where table = 'people'")
                  .contains("1"));

      assertThatThrownBy(() -> altering.stage("people DELETE WHERE id = 2"))
          .hasMessageContaining("it is loading");
      assertThat(altering.compactor(Duration.ZERO).compact(any -> true).get(0).notes())
          .containsExactly("Its tombstones stay, as it is loading.");
      assertThat(select("id from people where _deleted")).containsExactly("1");
    }
  }

  @Test
  void compactionLeavesOnePartWithTheLiveRowsByCommandOrOnSchedule() throws Exception {
    define(PEOPLE, TABLES);
    start();
    write("delete from people where id < 3; update nodes set parent = 2 where id = 3");
    String stored = "count(), sum(_deleted), uniqExact(_part) from people";
    List<String> before = select("count() > 7 from people");

    assertThat(Command.run("compact", pipeline).output()).contains("not cold yet: 3");
    assertThat(select("count() > 7 from people")).isEqualTo(before).containsExactly("1");
    Alter staged = altering.stage("people DELETE WHERE id = 5");
    assertThat(altering.compactor(Duration.ZERO).compact(any -> true).get(0).notes())
        .singleElement()
        .asString()
        .contains(staged.row().id());
    assertThat(select("sum(_deleted) > 0, uniqExact(_part) from people")).containsExactly("1 3");
    staged.cancel();
    assertThat(Command.run("compact", pipeline, "people", "--cold-after", "0s").output())
        .containsPattern("people: parts 3 -> 3, [0-9.]+ k?B -> ");
    assertThat(select(stored)).containsExactly("7 0 3");

    pipeline.stop();
    pipeline.define(TABLES + "compaction: {every: 1s, cold-after: 0s}");
    start();
    write("delete from people where id = 9; update people set name = 'new'");
    pipeline.await("the schedule", () -> select(stored).equals(List.of("6 0 3")));
    assertThat(select("distinct name, path from people")).containsExactly("new 2/3/");
  }
}
