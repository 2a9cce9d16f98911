package io.millrace.sandbox.job;

import static io.millrace.sandbox.job.Contents.assertSame;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.connectors.row.Refusal;
import io.millrace.sandbox.servers.ClickHouseDatabase;
import io.millrace.sandbox.servers.PostgresDatabase;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.List;
import java.util.concurrent.FutureTask;
import org.apache.flink.util.ExceptionUtils;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class RestoreTest {
  private static final String SLOTS =
      " from pg_replication_slots where database = current_database()";

  private TestPipeline pipeline;
  private PostgresDatabase source;
  private ClickHouseDatabase target;

  @BeforeEach
  void start() throws Exception {
    pipeline = new TestPipeline("restore");
    source = pipeline.postgres();
    target = pipeline.clickHouse();
    source.execute(
        """
        create table numbers (id int primary key, n int);
        create table gate (id int primary key, twice int generated always as (2 * id) stored);
        insert into numbers values (0, 0)\
        """);
    pipeline.define(
        "tables: {numbers: {postgres: numbers, order-by: [n, id]}, gate: {postgres: gate}}");
    pipeline.start(1);
    pipeline.awaitCaughtUp();
  }

  @AfterEach
  void drop() throws Exception {
    pipeline.close();
  }

  @Test
  void aSavepointInTheMiddleOfATransactionResumesThere() throws Exception {
    try (Connection writer = source.connect();
        Connection locker = source.connect()) {
      writer.setAutoCommit(false);
      locker.setAutoCommit(false);
      writer
          .createStatement()
          .execute(
              """
              insert into numbers select n, n from generate_series(1, 50000) n;
              insert into gate values (1);
              insert into numbers select n, n from generate_series(50001, 100000) n;
              update numbers set n = -n where id % 1000 = 2\
              """);
      // The generated column must be read from the table, so this lock halts the stream there.
      FutureTask<Boolean> locking =
          new FutureTask<>(() -> locker.createStatement().execute("lock table gate"));
      new Thread(locking, "lock").start();
      awaitWaiter("AccessExclusiveLock");
      writer.commit();
      locking.get();
      awaitWaiter("AccessShareLock");
      pipeline.await("a first row", () -> target.number("select count() from numbers") > 1);
      pipeline.stop();
    }
    assertThat(target.number("select count() from numbers final")).isBetween(2L, 99_999L);
    String versionOfFirst = "select max(_version) from numbers where id = 1";
    long before = target.number(versionOfFirst);

    pipeline.start(2);
    pipeline.awaitCaughtUp();

    assertEqualNumbers();
    assertThat(target.rows("select id, twice from gate final")).containsExactly(List.of("1", "2"));
    assertThat(target.number(versionOfFirst)).as("not sent again").isEqualTo(before);
  }

  private void awaitWaiter(String mode) throws Exception {
    String waiters =
        "select count(*) from pg_locks where relation = 'gate'::regclass and not granted and mode = '%s'";
    pipeline.await("a wait for " + mode, () -> source.number(waiters.formatted(mode)) > 0);
  }

  @Test
  void anOlderSavepointAndAStartWithoutStateAreRefusedAndHarmNothing() throws Exception {
    Path older = pipeline.stop();
    source.execute("insert into numbers values (1, 1)");
    pipeline.start(1);
    pipeline.awaitCaughtUp();
    Path newest = pipeline.stop();
    source.execute("update numbers set n = 5");
    List<List<String>> ledger = target.rows("select * from _millrace_commits final order by all");

    pipeline.startFrom(older, 1);
    assertThat(refusal()).contains("newest checkpoint or savepoint");
    pipeline.startFrom(null, 1);
    assertThat(refusal()).contains("newest checkpoint or savepoint");

    assertThat(target.rows("select * from _millrace_commits final order by all")).isEqualTo(ledger);
    assertThat(target.number("select max(n) from numbers")).isOne();
    pipeline.startFrom(newest, 1);
    pipeline.awaitCaughtUp();
    assertEqualNumbers();
  }

  /** A checkpoint can lie between a request of {@code wait} and its answer. */
  @Test
  void aStartReportsHowFarItsCheckpointHadGotUnasked() throws Exception {
    source.execute("create table unread as select 1");
    long written = source.number("select pg_current_wal_flush_lsn() - '0/0'");
    pipeline.await(
        "a checkpoint",
        () -> source.number("select confirmed_flush_lsn - '0/0'" + SLOTS) >= written);
    pipeline.crash();

    pipeline.start(1);

    String reported = "select min(positions['postgres']) from _millrace_commits final";
    pipeline.await("a report", () -> target.number(reported) >= written);
  }

  @Test
  void aDroppedSlotIsRefusedAndNotMadeAgain() throws Exception {
    pipeline.stop();
    source.execute("select pg_terminate_backend(active_pid, 60000)" + SLOTS);
    source.execute("select pg_drop_replication_slot(slot_name)" + SLOTS);

    pipeline.start(1);

    assertThat(refusal()).contains("millrace_" + pipeline.name(), "dropped", "resync --new-slot");
    assertThat(source.number("select count(*)" + SLOTS)).isZero();
  }

  private String refusal() throws Exception {
    Throwable failure = pipeline.awaitFailure();
    return ExceptionUtils.findThrowableSerializedAware(
            failure, Refusal.class, getClass().getClassLoader())
        .orElseThrow(() -> new AssertionError("Not a refusal", failure))
        .getMessage();
  }

  private void assertEqualNumbers() {
    assertSame(
        "numbers",
        target.rows("select id, n from numbers final"),
        source.rows("select id, n from numbers"));
  }
}
