package io.millrace.job.run;

import io.millrace.job.check.Preflight;
import io.millrace.job.graph.FlinkSettings;
import io.millrace.job.graph.Wiring;
import io.millrace.job.pipeline.Pipeline;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.flink.api.common.JobID;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.MemorySize;
import org.apache.flink.configuration.TaskManagerOptions;
import org.apache.flink.core.execution.RecoveryClaimMode;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.runtime.executiongraph.ErrorInfo;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.apache.flink.runtime.jobgraph.SavepointRestoreSettings;
import org.apache.flink.runtime.jobmaster.JobResult;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.jspecify.annotations.Nullable;

/** A pipeline, running on a Flink cluster in this JVM that listens on loopback alone. */
public final class EmbeddedJob {

  private static final Duration RETRY = Duration.ofMillis(200);

  private final Pipeline pipeline;
  private final StateDir state;

  private final Configuration configuration;
  private final MiniCluster cluster;
  private final JobID id = new JobID();
  private final CompletableFuture<Optional<Throwable>> outcome = new CompletableFuture<>();

  /** Starts the cluster, with no job yet. */
  public EmbeddedJob(Pipeline pipeline, StateDir state, int parallelism) throws Exception {
    this(pipeline, state, parallelism, new Configuration());
  }

  /** The same with further settings of Flink. */
  public EmbeddedJob(Pipeline pipeline, StateDir state, int parallelism, Configuration further)
      throws Exception {
    this.pipeline = pipeline;
    this.state = state;

    this.configuration =
        LocalCluster.settings(parallelism, Wiring.exchanges(pipeline), state.scratch())
            .set(TaskManagerOptions.MANAGED_MEMORY_SIZE, MemorySize.ofMebiBytes(256L * parallelism))
            .set(CheckpointingOptions.CHECKPOINTS_DIRECTORY, flinkPath(state.checkpoints()));
    configuration.addAll(further);
    this.cluster = LocalCluster.start(configuration);
  }

  private static String flinkPath(Path path) {
    return "file://" + path.toAbsolutePath();
  }

  /** Starts the pipeline from a checkpoint or savepoint, or with null from nothing. */
  public void submit(Preflight preflight, @Nullable Path from)
      throws ExecutionException, InterruptedException {
    Configuration settings = new Configuration(configuration);
    settings.addAll(FlinkSettings.of(pipeline, configuration));
    StreamExecutionEnvironment env = new StreamExecutionEnvironment(settings);
    Wiring.wire(
        env, pipeline, preflight.ledger().epochs(pipeline.name()), preflight.acceptedGaps());
    JobGraph graph = env.getStreamGraph().getJobGraph(getClass().getClassLoader(), id);
    if (from != null) {
      // Without a claim, the first checkpoint is whole and needs none of the earlier run's files.
      graph.setSavepointRestoreSettings(
          SavepointRestoreSettings.forPath(flinkPath(from), true, RecoveryClaimMode.NO_CLAIM));
    }
    cluster.submitJob(graph).get();
    var unused =
        cluster
            .requestJobResult(id)
            .thenApply(EmbeddedJob::failureOf)
            .exceptionally(Optional::of)
            .thenAccept(outcome::complete);
  }

  private static Optional<Throwable> failureOf(JobResult result) {
    return result
        .getSerializedThrowable()
        .map(failure -> failure.deserializeError(EmbeddedJob.class.getClassLoader()));
  }

  /** Completes when the job has ended for good, with the reason if it failed. */
  public CompletableFuture<Optional<Throwable>> outcome() {
    return outcome;
  }

  /**
   * Deletes the checkpoints of earlier runs, if this one has its own by now, and tells if it has.
   */
  public boolean dropEarlierCheckpoints() throws IOException {
    File[] own = state.checkpoints().resolve(id.toString()).toFile().listFiles();
    boolean hasOwn =
        own != null && Arrays.stream(own).map(File::toPath).anyMatch(StateDir::isComplete);
    if (hasOwn) {
      state.dropCheckpointsExcept(id.toString());
    }
    return hasOwn;
  }

  /**
   * Stops once all that was read is in ClickHouse, and returns the savepoint, or nothing if none
   * could be taken in time. A job that is starting or restarting is waited for.
   */
  public Optional<Path> stop(Duration patience) throws InterruptedException, IOException {
    long deadline = System.nanoTime() + patience.toNanos();
    while (!outcome.isDone() && System.nanoTime() - deadline < 0) {
      try {
        String savepoint =
            cluster
                .stopWithSavepoint(
                    id, flinkPath(state.savepoints()), false, SavepointFormatType.NATIVE)
                .get(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
        outcome.get();
        state.dropCheckpointsExcept("none");
        return Optional.of(Path.of(savepoint.replaceFirst("^file:", "")));
      } catch (ExecutionException | TimeoutException e) {
        Thread.sleep(RETRY.toMillis());
      }
    }
    return Optional.empty();
  }

  /** The cause of the job's last restart. */
  public Optional<ErrorInfo> lastFailure() throws ExecutionException, InterruptedException {
    return Optional.ofNullable(cluster.getExecutionGraph(id).get().getFailureInfo());
  }

  /** For tests, which kill task managers. */
  public MiniCluster cluster() {
    return cluster;
  }

  /** Ends the cluster. A job that still runs leaves its last checkpoint. */
  public void close() throws ExecutionException, InterruptedException {
    cluster.closeAsync().get();
  }
}
