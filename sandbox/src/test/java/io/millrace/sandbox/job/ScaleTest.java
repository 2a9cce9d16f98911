package io.millrace.sandbox.job;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.job.cli.Waiter;
import io.millrace.sandbox.servers.ChildProcess;
import io.millrace.sandbox.servers.ClickHouseDatabase;
import io.millrace.sandbox.servers.PostgresDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** Sizes that take minutes. The job has a heap of 1 GB, except for the one large value. */
@EnabledIfSystemProperty(named = "scale", matches = "true")
class ScaleTest {
  private static final int TEN_MILLION = 10_000_000;
  private static final int TABLES = 500;

  private static void catchUp(TestPipeline pipeline) throws Exception {
    Waiter.await(pipeline.read(), Duration.ofMinutes(15));
  }

  /** A job that ran out of memory could still catch up, by restarting. */
  private static void assertNeverFailed(TestPipeline pipeline) throws IOException {
    assertThat(Files.readString(pipeline.stateDir().resolve("flink.log")))
        .doesNotContain("OutOfMemoryError", "to FAILED");
  }

  @Test
  void oneTransactionOfTenMillionRowsArrivesOverManyCheckpoints() throws Exception {
    try (TestPipeline pipeline = new TestPipeline("transaction")) {
      PostgresDatabase postgres = pipeline.postgres();
      postgres.execute("create table t (id int primary key, n int not null)");
      pipeline.define("tables:\n  t: {postgres: public.t}\n");
      try (ChildProcess _ = Command.startJob(pipeline, 2)) {
        catchUp(pipeline);
        postgres.execute(
            "insert into t select g, g % 1000 from generate_series(1, " + TEN_MILLION + ") g");
        catchUp(pipeline);
      }
      assertThat(pipeline.clickHouse().rows("select count(), sum(n) from t final"))
          .containsExactly(List.of("10000000", "4995000000"));
      assertThat(
              pipeline
                  .clickHouse()
                  .number("select sequence from _millrace_commits final where table = 't'"))
          .isGreaterThan(20);
      assertNeverFailed(pipeline);
    }
  }

  @Test
  void idleTablesAmongFiveHundredCauseNoStatements() throws Exception {
    try (TestPipeline pipeline = new TestPipeline("many")) {
      PostgresDatabase postgres = pipeline.postgres();
      ClickHouseDatabase clickHouse = pipeline.clickHouse();
      postgres.execute(
          IntStream.range(0, TABLES)
              .mapToObj(
                  "create table t%1$d (id int primary key, note text); insert into t%1$d values (%1$d, 'x');"
                      ::formatted)
              .collect(joining()));
      pipeline.define("tables:\n  '*': {postgres: public.*}\n");
      try (ChildProcess _ = Command.startJob(pipeline, 2)) {
        catchUp(pipeline);
        assertThat(clickHouse.rows("select count(), sum(id) from merge('^t[0-9]+$')"))
            .containsExactly(List.of("500", "124750"));

        String since = clickHouse.value("select now64(6)");
        postgres.execute("update t7 set note = 'y'");
        catchUp(pipeline);
        clickHouse.execute("system flush logs");
        assertThat(
                clickHouse.rows(
                    "select distinct arrayJoin(extractAll(query, '[`'']t([0-9]+)[`'']')) from system.query_log where event_time_microseconds > '%s' and query like '%%%s%%' and query not like '%%_millrace_commits%%'"
                        .formatted(since, clickHouse.name())))
            .containsExactly(List.of("7"));
      }
      assertNeverFailed(pipeline);
    }
  }

  @Test
  void aValueOfAHundredMegabytesPassesALoadAndTheWal() throws Exception {
    try (TestPipeline pipeline = new TestPipeline("large")) {
      PostgresDatabase postgres = pipeline.postgres();
      postgres.execute(
          "create table t (id int primary key, n int, body text); alter table t alter body set storage external");
      postgres.execute(
          "insert into t select 1, 0, string_agg(md5(g::text), '') from generate_series(1, 3276800) g");
      pipeline.define("tables:\n  t: {postgres: public.t}\n");
      pipeline.start(2);
      pipeline.awaitCaughtUp();
      postgres.execute("insert into t select 2, 0, reverse(body) from t");
      pipeline.awaitCaughtUp();
      postgres.execute("update t set n = 1 where id = 1");
      pipeline.awaitCaughtUp();
      Contents.assertSame(
          "t",
          pipeline
              .clickHouse()
              .rows("select id, n, length(body), lower(hex(MD5(body))) from t final"),
          postgres.rows("select id, n, length(body), md5(body) from t"));
    }
  }
}
