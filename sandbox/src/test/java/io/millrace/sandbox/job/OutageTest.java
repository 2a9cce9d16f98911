package io.millrace.sandbox.job;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.job.cli.Waiter;
import io.millrace.sandbox.SharedSandbox;
import io.millrace.sandbox.servers.PostgresDatabase;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

@EnabledIfSystemProperty(named = "scale", matches = "true")
class OutageTest {
  private static final int MINUTES = 10;

  private static long liveHeap() {
    System.gc();
    return Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
  }

  private static long checkpoints(TestPipeline pipeline) throws Exception {
    MiniCluster cluster = pipeline.job().cluster();
    var id = cluster.listJobs().get().iterator().next().getJobId();
    return cluster
        .getExecutionGraph(id)
        .get()
        .getCheckpointStatsSnapshot()
        .getCounts()
        .getNumberOfCompletedCheckpoints();
  }

  /** Each minute brings 200 MB that do not compress, so the whole outage would not fit the heap. */
  @Test
  void whileClickHouseIsAwayMemoryStaysFlatAndCheckpointsGoOn() throws Exception {
    try (TestPipeline pipeline = new TestPipeline("outage")) {
      PostgresDatabase source = pipeline.postgres();
      source.execute("create table t (id serial primary key, noise bytea)");
      pipeline.define("tables: {t: {postgres: t}}");
      Files.writeString(pipeline.file(), Files.readString(pipeline.file()).replace("200ms", "1s"));
      pipeline.start(2);
      pipeline.awaitCaughtUp();

      SharedSandbox.clickHouse().kill();
      List<Long> heaps = new ArrayList<>();
      for (int minute = 1; minute <= MINUTES; minute++) {
        long before = checkpoints(pipeline);
        long end = System.nanoTime() + TimeUnit.MINUTES.toNanos(1);
        source.execute(
            "insert into t (noise) select (select string_agg(sha512(int8send(n * 100000000::int8 + m * 1000000 + %d * 100::int8 * 1000000000000)), '') from generate_series(1, 16) m) from generate_series(1, 200000) n"
                .formatted(minute));
        pipeline.await("a minute", () -> System.nanoTime() > end);
        assertThat(checkpoints(pipeline)).isGreaterThan(before);
        heaps.add(liveHeap());
        System.out.printf(
            "Minute %d: %d MB live, %d checkpoints%n",
            minute, heaps.get(minute - 1) >> 20, checkpoints(pipeline) - before);
      }
      assertThat(heaps.get(MINUTES - 1)).isLessThan(heaps.get(2) + (64 << 20));

      SharedSandbox.clickHouse().start();
      Waiter.await(pipeline.read(), Duration.ofMinutes(15));
      assertThat(pipeline.lastFailure()).isEmpty();
      assertThat(pipeline.clickHouse().rows("select count(), sum(length(noise)) from t final"))
          .isEqualTo(source.rows("select count(*), sum(length(noise)) from t"));
    }
  }
}
