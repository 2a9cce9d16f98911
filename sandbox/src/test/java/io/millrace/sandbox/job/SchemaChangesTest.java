package io.millrace.sandbox.job;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.job.resync.Resync;
import io.millrace.sandbox.SharedSandbox;
import io.millrace.sandbox.servers.PostgresDatabase;
import java.nio.file.Files;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Migrations on the source, while the job runs and while it is stopped. */
class SchemaChangesTest {
  private TestPipeline pipeline;
  private PostgresDatabase postgres;

  @BeforeEach
  void open() throws Exception {
    pipeline = new TestPipeline("migrations");
    postgres = pipeline.postgres();
  }

  @AfterEach
  void close() throws Exception {
    pipeline.close();
  }

  private void start(String schema, String options) throws Exception {
    postgres.execute(schema);
    pipeline.define("tables:\n  t: {postgres: public.t" + options + "}\n");
    pipeline.start(2);
    pipeline.awaitCaughtUp();
  }

  private void change(String... transactions) throws Exception {
    Stream.of(transactions).forEach(postgres::execute);
    pipeline.awaitCaughtUp();
  }

  private void assertEqualIn(String columns) {
    Contents.assertSame(
        columns,
        pipeline.clickHouse().rows("select " + columns + " from t final"),
        postgres.rows("select " + columns + " from t"));
  }

  private long floor() {
    return pipeline
        .clickHouse()
        .number("select floor from _millrace_commits final where table = 't'");
  }

  @Test
  void commonMigrationsNeedNoLoad() throws Exception {
    start(
        "create table t (id int primary key, a varchar(5) not null, b numeric(4, 1), gone int);"
            + "insert into t select g, 'a' || g, g, 7 from generate_series(1, 100) g",
        "");
    long floor = floor();

    change(
        "alter table t add five int default 5, add unset text, add day date default '2001-02-03', add said text default 'it''s \\'");
    assertEqualIn("id, five, unset, day, said");

    change(
        "alter table t rename a to name",
        "alter table t alter name type text, alter name drop not null, alter b type numeric(12, 1)",
        "alter table t drop gone",
        "insert into t (id, name, b, five) values (101, null, 12345678.5, null)",
        "update t set name = 'longer than five' where id = 1");
    assertEqualIn("id, name, round(b * 10), five");
    assertThat(pipeline.clickHouse().number("select gone from t final where id = 2")).isEqualTo(7);

    pipeline.stop();
    postgres.execute("update t set name = 'before' where id < 10");
    postgres.execute("alter table t rename name to title");
    postgres.execute("alter table t add nine bigint not null default 9");
    postgres.execute("update t set nine = 10 where id = 5");
    pipeline.start(1);
    pipeline.awaitCaughtUp();
    assertEqualIn("id, title, five, nine");
    assertThat(floor()).isEqualTo(floor);
  }

  @Test
  void aTableIsNotDescribedAgainForChangesThatAreOlderThanTheLastComparison() throws Exception {
    postgres.execute("create table t (id int primary key); create table lone (id int primary key)");
    pipeline.define("tables:\n  t: {postgres: public.t}\n  lone: {postgres: public.lone}\n");
    pipeline.start(1);
    pipeline.awaitCaughtUp();
    pipeline.stop();
    postgres.execute("insert into lone values (1)");
    postgres.execute("alter database " + postgres.name() + " set log_statement = 'all'");

    pipeline.start(1);
    pipeline.awaitCaughtUp();

    assertThat(pipeline.clickHouse().number("select id from lone final")).isEqualTo(1);
    String log = new String(Files.readAllBytes(SharedSandbox.postgres().log()), UTF_8);
    assertThat(log.lines().filter(line -> line.matches(".*'\\{(t,)?lone}'.*")))
        .isNotEmpty()
        .allMatch(line -> line.contains("{t,lone}"));
  }

  @Test
  void whatTheCatalogCannotTellIsLoaded() throws Exception {
    start(
        "create table t (id int primary key, a int, b int); insert into t select g, g, -g from generate_series(1, 100) g",
        "");

    change("alter table t add volatile int default (random() * 1000)::int");
    assertEqualIn("id, volatile");

    change("alter table t rename a to c; alter table t rename b to a; alter table t rename c to b");
    assertEqualIn("id, a, b");

    change("alter table t drop a");
    change("alter table t add a int");
    assertEqualIn("id, a, b");

    change("alter table t alter b type bigint using b * 5000000000");
    assertEqualIn("id, a, b");
  }

  @Test
  void aRenamedLabelIsLoadedAndAnAddedOneIsNot() throws Exception {
    start(
        "create type mood as enum ('sad', 'glad'); create domain moods as mood[];"
            + "create table t (id int primary key, m moods); insert into t values (1, '{sad}')",
        "");
    long floor = floor();
    change("alter type mood add value 'calm' before 'glad'", "insert into t values (2, '{calm}')");
    assertThat(floor()).isEqualTo(floor);

    change("alter type mood rename value 'sad' to 'blue'");
    assertEqualIn("id, m[1]");
  }

  @Test
  void onlyAPartitionThatBringsOrTakesRowsStartsALoad() throws Exception {
    start(
        "create table t (id int primary key, a int) partition by range (id);"
            + "create table t0 partition of t for values from (0) to (100);"
            + "insert into t select g, g from generate_series(1, 50) g",
        "");
    long floor = floor();

    change("create table t1 partition of t for values from (100) to (200)");
    change(
        "insert into t values (100, 1)",
        "update t set id = 150 where id = 1",
        "alter table t add five int default 5");
    assertEqualIn("id, a, five");
    assertThat(floor()).isEqualTo(floor);

    change(
        "create table t2 (like t); insert into t2 values (200, 2, 6); alter table t attach partition t2 for values from (200) to (300)");
    assertEqualIn("id, a, five");

    change("drop table t0");
    assertEqualIn("id, a, five");
  }

  @Test
  void aValueThatDoesNotFitGetsASubstituteAndADeadLetter() throws Exception {
    String rows = "(%d, '9999-12-31', '-infinity', 'NaN', '{{1,2},{3,NULL}}')";
    start(
        "create table t (id int primary key, d date, at timestamptz not null, n numeric(5, 2), list int[]); insert into t values "
            + rows.formatted(1),
        "");
    change("insert into t values " + rows.formatted(2));

    assertThat(pipeline.clickHouse().rows("select distinct d, at, n, list from t final"))
        .containsExactly(List.of("2299-12-31", "1900-01-01 00:00:00.000000", "NULL", "[]"));
    assertThat(pipeline.clickHouse().number("select count() from t final")).isEqualTo(2);
    for (String key : List.of("1", "2")) {
      assertThat(
              pipeline
                  .clickHouse()
                  .rows(
                      "select payload from _millrace_dead_letters where table = 't' and key = '"
                          + key
                          + "'"))
          .containsExactlyInAnyOrder(
              List.of("9999-12-31T00:00:00Z"),
              List.of("-infinity"),
              List.of("NaN"),
              List.of("[[1, 2], [3, null]]"));
    }
  }

  @Test
  void resyncMendsATableAndANewSlotMendsWhatWasMissed() throws Exception {
    start(
        "create table t (id int primary key, a int); insert into t select g, g from generate_series(1, 100) g",
        ", order-by: [a, id]");
    pipeline.clickHouse().execute("alter table t delete where id < 10 settings mutations_sync = 2");
    pipeline.clickHouse().execute("insert into t values (500, 500, 1, 0)");
    new Resync(pipeline.read()).table("t");
    pipeline.awaitCaughtUp();
    assertEqualIn("id, a");
    assertThatThrownBy(new Resync(pipeline.read())::newSlot).hasMessageContaining("Stop the job");

    pipeline.stop();
    postgres.execute(
        "select pg_terminate_backend(active_pid, 60000) from pg_replication_slots where database = current_database()");
    postgres.execute("select pg_drop_replication_slot('millrace_" + pipeline.name() + "')");
    postgres.execute("delete from t where id > 90; update t set a = -a where id < 20");
    pipeline.start(2);
    assertThat(pipeline.awaitFailure()).hasStackTraceContaining("resync --new-slot");

    new Resync(pipeline.read()).newSlot();
    pipeline.start(2);
    change("update t set a = 0 where id = 50");
    assertEqualIn("id, a");
  }
}
