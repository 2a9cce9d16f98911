package io.millrace.job.verify;

import io.millrace.job.run.LocalCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.apache.flink.api.common.BatchShuffleMode;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.ExecutionOptions;
import org.apache.flink.configuration.JobManagerOptions;
import org.apache.flink.configuration.MemorySize;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.configuration.RestartStrategyOptions;
import org.apache.flink.configuration.TaskManagerOptions;
import org.apache.flink.runtime.client.JobExecutionException;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;
import org.apache.flink.streaming.api.windowing.assigners.GlobalWindows;
import org.apache.flink.util.FileUtils;

/**
 * A Flink cluster in this JVM that listens on loopback alone, and runs batch jobs of one shape.
 *
 * <pre>
 * PostgreSQL ─ JdbcSource ─┐
 *                          ├─ sorted by table and key or bucket ─ judge
 * ClickHouse ─ JdbcSource ─┘
 * </pre>
 */
final class BatchCluster implements AutoCloseable {
  /** Also the most connections to each server. */
  static final int PARALLELISM = Math.min(4, Runtime.getRuntime().availableProcessors());

  private static final int EXCHANGES = 2;

  private final Path scratch = Files.createTempDirectory("millrace-verify");
  private final Configuration settings = configure(scratch);
  private final MiniCluster cluster;

  BatchCluster() throws Exception {
    cluster = LocalCluster.start(settings);
  }

  private static Configuration configure(Path scratch) {
    return LocalCluster.settings(PARALLELISM, EXCHANGES, scratch)
        .set(TaskManagerOptions.MANAGED_MEMORY_SIZE, MemorySize.ofMebiBytes(32L * PARALLELISM))
        .set(ExecutionOptions.RUNTIME_MODE, RuntimeExecutionMode.BATCH)
        // Both servers are read at once, so that their answers are close in time.
        .set(ExecutionOptions.BATCH_SHUFFLE_MODE, BatchShuffleMode.ALL_EXCHANGES_PIPELINED)
        .set(JobManagerOptions.SCHEDULER, JobManagerOptions.SchedulerType.Default)
        // A judge must see each group once.
        .set(RestartStrategyOptions.RESTART_STRATEGY, "none")
        .set(PipelineOptions.GENERIC_TYPES, false);
  }

  /** Reads both servers, and gives the judge, on several threads, all readings of each id. */
  void run(Queries source, Queries copy, Consumer<List<Reading>> judge)
      throws JobExecutionException, InterruptedException {
    try (Handle<Queries> ofSource = new Handle<>(source);
        Handle<Queries> ofCopy = new Handle<>(copy);
        Handle<Consumer<List<Reading>>> judging = new Handle<>(judge)) {
      StreamExecutionEnvironment env = new StreamExecutionEnvironment(settings);
      Queries.stream(env, ofSource)
          .filter(reading -> !reading.f2.isEmpty())
          .union(Queries.stream(env, ofCopy).filter(reading -> !reading.f2.isEmpty()))
          .keyBy(reading -> reading.f0 + " " + reading.f2, Types.STRING)
          .window(GlobalWindows.createWithEndOfStreamTrigger())
          .apply(
              (id, window, readings, out) -> {
                List<Reading> group = new ArrayList<>();
                readings.forEach(each -> group.add(Reading.of(each)));
                judging.get().accept(group);
              },
              Types.BOOLEAN)
          .sinkTo(new DiscardingSink<>());
      cluster.executeJobBlocking(env.getStreamGraph().getJobGraph());
    }
  }

  @Override
  public void close() throws IOException {
    cluster.closeAsync().join();
    FileUtils.deleteDirectory(scratch.toFile());
  }
}
