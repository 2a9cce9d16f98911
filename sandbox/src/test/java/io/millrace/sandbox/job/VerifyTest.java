package io.millrace.sandbox.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.millrace.job.cli.Waiter;
import io.millrace.job.pipeline.Pipeline;
import io.millrace.job.verify.Verdict;
import io.millrace.job.verify.Verification;
import io.millrace.sandbox.SharedSandbox;
import io.millrace.sandbox.servers.SideBySide;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/** One job fills all the tables, and each test has tables of its own. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class VerifyTest {
  private static final String SCHEMA =
      """
      create type mood as enum ('sad', 'glad');
      create domain year as int;
      create table summed (
        id bigint primary key, small smallint, y year, o oid, yes bool, r real, d float8,
        price numeric(12, 3), exact numeric, t text, padded char(5), j jsonb, b bytea, u uuid,
        day date, at timestamptz, local timestamp, clock time, m mood, net inet, span interval,
        ints int[], words text[]);
      insert into summed (id) values (0);
      insert into summed values
        (-9223372036854775808, -5, 2006, 4000000000, true, 1.1, -1e-300, -12.500, 1.2300,
         E'tab\\t ''é'' 🙂 \\\\N', 'ab', '{"a": [1]}', '\\x00ff80', gen_random_uuid(), '1960-05-04',
         '1960-05-04 03:02:01.000001Z', '2250-01-01 00:00:00.999999', '24:00', 'glad', '10.0.0.1',
         '1 day 2 hours', '{1,NULL,-3}', '{"",NULL,"a,b"}'),
        (1, 0, 0, 0, false, 'NaN', 'Infinity', 0, 'NaN', '', '', 'null', '', gen_random_uuid(),
         'infinity', '-infinity', '0044-03-15 BC', '01:02:03.5', 'sad', '::1/64', '0', '{}', '{""}');
      insert into summed (id, at, local)
        select g, now() + g * interval '40 days 1.000003 s', now() - g * interval '17 days 0.7 s'
        from generate_series(2, 2000) g;
      create table fetched as select *, array[array[day]] days, array[d] floats, array[b] blobs,
        t secret, t hidden, t hashed, b hashed_bytes from summed;
      alter table fetched add primary key (id);
      update fetched set price = 'NaN', d = 'Infinity'::float8 - 'Infinity', ints = '{{1},{2}}' where id = 2;
      update fetched set days = array[date '2020-02-29'], day = '12345-01-01' where id = 3;

      create table plain (id int primary key, a int, b text, at timestamptz);
      insert into plain select g, g, 'row ' || g, now() from generate_series(1, 5000) g;
      create table "odd ?" ("it's" text, u uuid, day date, m mood, "v`?" int,
        primary key (u, "it's", day, m));
      insert into "odd ?" select t, '00000000-0000-0000-0000-00000000000a', '2020-01-02', 'sad', 1
        from unnest(array['a', 'A', E'é''\\\\?']) t;
      create table many as select g id, g v from generate_series(1, 10001) g;
      alter table many add primary key (id);
      create table hot as select g id, 0 v from generate_series(1, 3000) g;
      alter table hot add primary key (id);
      create table aging (id int primary key, at timestamptz not null);
      insert into aging values (1, now() - interval '3 days'), (2, now()), (3, now());

      create table spaces (id int primary key, org int, ancestors int[]);
      insert into spaces values (1, 7, '{1}'), (2, null, '{1,2}'), (3, 7, null);
      create table projects (id int primary key, space int);
      insert into projects values (10, 2), (11, 99), (12, null);
      create table events (id int primary key, project int, space int);
      insert into events values (1, 10, 1), (2, 0, 1), (3, 11, 1), (4, null, null), (5, 55, 1), (6, null, 3);
      create table folders (id int primary key, org int, parent int);
      insert into folders values (0, 1, null), (1, 7, null), (2, 8, 1), (3, 9, 2), (4, 7, 99), (5, 7, 6), (6, 7, 5), (7, 7, 5);
      """;

  private static final String TABLES =
      """
      hierarchies:
        spaces:
          postgres: spaces
          ancestors: ancestors
          prefix: org
          paths-table: space_paths
          links: {projects: {postgres: projects, node: space, paths-table: project_paths}}
        folders: {postgres: folders, parent: parent, prefix: org, paths-table: folder_paths}
      tables:
        summed: {postgres: summed}
        fetched:
          postgres: fetched
          exclude: [secret]
          mask: {hidden: 'null', hashed: hash, hashed_bytes: hash}
          columns:
            small: {type: UInt8, default: 9}
            yes: {type: Nullable(String)}
            at: {type: Nullable(DateTime)}
            ratio: {type: Nullable(Int64), expr: 6000 / id}
        plain: {postgres: plain}
        filtered: {postgres: plain, filter: a % 2 == 0 && b != 'row 4'}
        odd: {postgres: 'odd ?'}
        many: {postgres: many}
        hot: {postgres: hot}
        aging: {postgres: aging, order-by: [at, id], retention: {column: at, keep: 2d}}
        events:
          postgres: events
          path: {hierarchy: spaces, owners: [{column: project, link: projects}, {column: space}]}
      """;

  private final TestPipeline pipeline = new TestPipeline("verify");
  private final Verification verification;

  VerifyTest() throws Exception {
    pipeline.postgres().execute(SCHEMA);
    pipeline.define(TABLES);
    Files.writeString(
        pipeline.file(),
        Files.readString(pipeline.file())
            .replaceFirst("postgres: \\{", "postgres: {mask-key: sixteen-characters, "));
    pipeline.start(1);
    verification = verification(pipeline);
    pipeline.awaitCaughtUp();
  }

  private static Verification verification(TestPipeline of) throws Exception {
    Pipeline read = of.read();
    return new Verification(read, () -> Waiter.await(read, TestPipeline.LIMIT));
  }

  @AfterAll
  void close() throws Exception {
    verification.close();
    pipeline.close();
  }

  private List<Verdict> compare(String... tables) throws Exception {
    return verification.compare(Set.of(tables)::contains).tables();
  }

  private static List<String> examples(List<Verdict> verdicts) {
    return verdicts.stream()
        .flatMap(verdict ->
            verdict.examples().stream()
                .map(each ->
                    "%s %s %s %s"
                        .formatted(verdict.table(), each.key(), each.kind(), each.columns())))
        .toList();
  }

  private void mutate(String table, String change) {
    pipeline
        .clickHouse()
        .execute("alter table " + table + " " + change + " settings mutations_sync = 2");
  }

  private void insertAgain(String table, String replaced, String where) {
    pipeline
        .clickHouse()
        .execute(
            "insert into %1$s select * replace (%2$s) from (select * from %1$s final where %3$s)"
                .formatted(table, replaced, where));
  }

  @Test
  void everyTypeAgreesAndADifferenceInAnyIsFound() throws Exception {
    assertThat(compare("summed", "fetched"))
        .extracting(Verdict::table, Verdict::equal, Verdict::rows, Verdict::fetched)
        .containsExactly(tuple("summed", true, 2002L, 0L), tuple("fetched", true, 2002L, 2002L));

    // Rows this far apart are in different buckets, so each checksum must notice its own column.
    List<String> changes =
        List.of(
            "small = 0",
            "yes = false",
            "r = 0",
            "price = 0",
            "t = ''",
            "b = ''",
            "u = generateUUIDv4()",
            "day = '1970-01-01'",
            "at = 0",
            "ints = [NULL]",
            "words = ['']");
    pipeline
        .postgres()
        .execute("insert into summed (id) select 10000 * g from generate_series(1, 11) g");
    pipeline.awaitCaughtUp();
    List<String> expected = new ArrayList<>();
    for (int i = 1; i <= changes.size(); i++) {
      String[] change = changes.get(i - 1).split(" = ", -1);
      insertAgain(
          "summed",
          change[1] + " as " + change[0] + ", _version + 1 as _version",
          "id = " + 10000 * i);
      expected.add("summed [%d] different [%s]".formatted(10000 * i, change[0]));
    }
    mutate("fetched", "update hashed = 'plain', hidden = 'leaked', ratio = 1 where id = 1");
    expected.add("fetched [1] different [hidden, hashed, ratio]");

    assertThat(examples(compare("summed", "fetched"))).isEqualTo(expected);
  }

  @Test
  void eachKindOfCorruptionIsNamedAndRepaired() throws Exception {
    String[] tables = {
      "plain", "filtered", "odd", "events", "space_paths", "project_paths", "folder_paths"
    };
    assertThat(compare(tables))
        .allMatch(each -> each.equal() && (each.fetched() == 0 || each.table().equals("filtered")))
        .hasSize(tables.length);

    mutate("plain", "update b = 'wrong', at = at + toIntervalMicrosecond(1) where id = 77");
    mutate("plain", "update a = 2001 - a where id in (1000, 1001)");
    mutate("plain", "delete where id = 3000");
    insertAgain("plain", "9999 as id", "id = 1");
    insertAgain("filtered", "3 as id, 3 as a, 'row 3' as b", "id = 2");
    insertAgain("odd", "2 as `v\\`?`, _version + 1 as _version", "length(`it's`) > 1");
    insertAgain("odd", "'gone' as m", "`it's` = 'A'");
    insertAgain("events", "'9/' as path", "id in (1, 2)");
    mutate("events", "delete where id = 2 and path != '9/'");
    mutate("folder_paths", "update path = '7/5/' where id = 5");

    String rest = ", 2020-01-02";
    String uuid = "odd [00000000-0000-0000-0000-00000000000a, ";
    assertThat(examples(compare(tables)))
        .containsExactlyInAnyOrder(
            "plain [77] different [b, at]",
            "plain [1000] different [a]",
            "plain [1001] different [a]",
            "plain [3000] missing []",
            "plain [9999] extra []",
            "filtered [3] extra []",
            uuid + "é'\\?" + rest + ", sad] different [v`?]",
            uuid + "A" + rest + ", gone] extra []",
            "events [1] doubled [path]",
            "events [2] different [path]",
            "folder_paths [5] different [path]");

    Verification.Report repaired = verification.repair(Set.of(tables)::contains);

    assertThat(repaired.equal()).isTrue();
    assertThat(repaired.tables().stream().mapToLong(Verdict::repaired).sum()).isEqualTo(11);
    assertSameRows("id, a, b", "plain", "plain");
    assertSameRows("id, a, b", "filtered", "plain where a % 2 = 0 and id <> 4");
    assertThat(pipeline.clickHouse().value("select sum(`v\\`?`) from odd final")).isEqualTo("3");
    assertThat(
            pipeline.clickHouse().rows("select path from events final order by id").stream()
                .map(row -> row.get(0)))
        .containsExactly("0/1/2/", "7/1/", "0/", "0/", "0/", "7/");
    assertThat(pipeline.clickHouse().value("select path from folder_paths final where id = 5"))
        .isEqualTo("0/");
  }

  private void assertSameRows(String columns, String copy, String source) {
    assertThat(
            pipeline
                .clickHouse()
                .rows("select %s from %s final order by id".formatted(columns, copy)))
        .isEqualTo(
            pipeline.postgres().rows("select %s from %s order by id".formatted(columns, source)));
  }

  @Test
  void writesRaiseNoAlarmAndHideNoCorruption() throws Exception {
    mutate("hot", "update v = -1 where id = 2999");
    AtomicBoolean done = new AtomicBoolean();
    CompletableFuture<Void> writer =
        SideBySide.start(() -> {
          for (int i = 0; !done.get(); i++) {
            pipeline
                .postgres()
                .execute(
                    """
                    update hot set v = 1 - v where id <= 20 or id = 100 + %1$d %% 2000;
                    insert into hot values (10000 + %1$d, 0);
                    delete from hot where id = 9990 + %1$d;
                    select pg_sleep(0.01)
                    """
                        .formatted(i));
          }
        });
    try {
      assertThat(examples(compare("hot"))).containsExactly("hot [2999] different [v]");
    } finally {
      done.set(true);
      writer.get();
    }
  }

  @Test
  void rowsPastTheirRetentionAreLeftOutAndTooManyDifferencesCallForALoad() throws Exception {
    mutate("aging", "delete where id in (1, 2)");
    mutate("many", "update v = 0 where true");

    List<Verdict> verdicts = verification.repair(Set.of("many", "aging")::contains).tables();

    assertThat(verdicts)
        .extracting(Verdict::table, Verdict::equal, Verdict::rows, Verdict::repaired)
        .containsExactly(tuple("many", false, 10_001L, 0L), tuple("aging", true, 2L, 1L));
    assertThat(verdicts.get(0).differences()).isEqualTo(Map.of(Verdict.Kind.DIFFERENT, 10_001L));
    assertThat(verdicts.get(0).examples()).hasSize(20);
    assertThat(verdicts.get(0).notes()).singleElement().asString().contains("millrace resync");
  }

  @Test
  void withTheJobDownTheCommandNamesTheKeyAndSaysSo() throws Exception {
    try (TestPipeline down = new TestPipeline("down")) {
      down.postgres()
          .execute(
              "create table t (id int primary key, v text); insert into t values (77, 'private')");
      down.define("tables: {t: {postgres: t}}");
      SharedSandbox.clickHouse()
          .database("system")
          .execute("create database " + down.clickHouse().name());
      down.clickHouse()
          .execute(
              "create table t (id Int32, v Nullable(String), _version UInt64, _deleted UInt8) engine ReplacingMergeTree(_version, _deleted) order by id");

      Command.Result result = Command.run("verify", down);

      assertThat(result.status()).isOne();
      assertThat(result.output())
          .contains("t: 1 row, 1 missing", "key (77): missing", "The job is not running")
          .doesNotContain("private");
      try (Verification own = verification(down)) {
        assertThatThrownBy(() -> own.repair(table -> true)).hasMessageContaining("is not running");
      }
    }
  }
}
