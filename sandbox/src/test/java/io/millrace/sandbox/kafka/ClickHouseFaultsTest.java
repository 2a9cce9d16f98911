package io.millrace.sandbox.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.job.check.Preflight;
import io.millrace.job.run.EmbeddedJob;
import io.millrace.job.run.StateDir;
import io.millrace.sandbox.job.SelfSigned;
import io.millrace.sandbox.servers.ClickHouseDatabase;
import io.millrace.sandbox.soak.ClickHouseProxy;
import io.millrace.sandbox.soak.ClickHouseProxy.Fate;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ClickHouseFaultsTest extends KafkaJobs {
  private static final String NUMBERS =
      "tables: {numbers: {kafka: TOPIC, partition-by: n, columns: {n: Int32}}}";

  private static boolean insertsRows(String statement) {
    return statement.startsWith("INSERT") && statement.contains("`numbers`");
  }

  private void start() throws Exception {
    define(NUMBERS);
    send(0, "{'n': 0}");
    pipeline.start(1);
    pipeline.awaitCaughtUp();
  }

  @Test
  void anInsertThatLosesItsReplyOrLandsAfterItsRetryIsStoredAndCountedOnce() throws Exception {
    try (var proxy = new ClickHouseProxy(pipeline.clickHouse().url())) {
      pipeline.reachClickHouseAt(proxy.url());
      start();
      pipeline
          .clickHouse()
          .execute(
              "create materialized view counted engine = SummingMergeTree order by () as select count() as rows from numbers");

      Future<String> dropped = proxy.spoilNext(ClickHouseFaultsTest::insertsRows, Fate.DROP_REPLY);
      send(0, "{'n': 1}", "{'n': 2}");
      pipeline.awaitCaughtUp();
      assertThat(dropped).isDone();
      assertThat(select("sum(rows) from counted")).containsExactly("2");

      proxy.spoilNext(ClickHouseFaultsTest::insertsRows, Fate.STALL);
      send(0, "{'n': 1}", "{'n': 2}");
      pipeline.awaitCaughtUp();
      assertThat(proxy.deliverStalled()).isOne();
      assertThat(select("n from numbers")).containsExactlyInAnyOrder("0", "1", "1", "2", "2");
    }
  }

  @Test
  void aBatchMayTouchMoreThanAHundredPartitions() throws Exception {
    start();
    send(0, IntStream.range(1, 151).mapToObj("{'n': %d}"::formatted).toArray(String[]::new));
    pipeline.awaitCaughtUp();

    assertThat(select("count(), uniqExact(_partition_id) from numbers")).containsExactly("151 151");
  }

  @Test
  void withMergesStoppedTheJobHoldsItsRowsAndThenGoesOn() throws Exception {
    start();
    ClickHouseDatabase target = pipeline.clickHouse();
    target.execute("system stop merges numbers");
    target.execute(
        "alter table numbers modify setting fsync_after_insert = 0, fsync_part_directory = 0");
    target.execute(
        "insert into numbers (n) select 0 from system.numbers limit 920 settings max_block_size = 1, min_insert_block_size_rows = 1, insert_deduplicate = 0");
    String sent = "select sum(rows) from _millrace_commits final where table = 'numbers'";
    long[] count = {1};
    pipeline.await(
        "thirty records that are held back",
        () -> {
          send(0, "{'n': 0}");
          Thread.sleep(100);
          return ++count[0] > target.number(sent) + 30;
        });
    assertThat(
            target.number(
                "select count() from system.parts where active and table = 'numbers' and database = currentDatabase()"))
        .isLessThan(1000);

    target.execute("system start merges numbers");
    pipeline.awaitCaughtUp();
    assertThat(target.number("select count() from numbers")).isEqualTo(920 + count[0]);
  }

  @Test
  void overTlsOnlyATrustedServerIsUsed() throws Exception {
    SelfSigned keys = new SelfSigned(pipeline.dir());
    try (var proxy = new ClickHouseProxy(pipeline.clickHouse().url(), keys.server())) {
      pipeline.reachClickHouseAt(proxy.url());
      define(NUMBERS);
      assertThatThrownBy(() -> Preflight.check(pipeline.read()))
          .hasMessageContaining("certification")
          .hasMessageContaining("sslrootcert");

      pipeline.reachClickHouseAt(proxy.url() + "?sslrootcert=" + keys.certificate());
      start();
      assertThat(select("n from numbers")).containsExactly("0");
    }
  }

  @Test
  void aSecondJobOfTheSameNameIsRefused() throws Exception {
    start();
    try (var state = new StateDir(pipeline.dir().resolve("second"))) {
      var second = new EmbeddedJob(pipeline.read(), state, 1);
      try {
        second.submit(Preflight.check(pipeline.read()), null);
        assertThat(second.outcome().get().orElseThrow())
            .hasStackTraceContaining("another job has the same name");
      } finally {
        second.close();
      }
    }
    send(0, "{'n': 1}");
    pipeline.awaitCaughtUp();
    assertThat(select("n from numbers")).containsExactlyInAnyOrder("0", "1");
  }
}
