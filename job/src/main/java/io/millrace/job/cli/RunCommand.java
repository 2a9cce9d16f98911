package io.millrace.job.cli;

import io.millrace.connectors.row.BadSetting;
import io.millrace.connectors.row.Refusal;
import io.millrace.job.check.Preflight;
import io.millrace.job.pipeline.Pipeline;
import io.millrace.job.run.EmbeddedJob;
import io.millrace.job.run.MetricsServer;
import io.millrace.job.run.StateDir;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.flink.configuration.Configuration;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "run",
    description = {
      "Runs a pipeline on an embedded Flink.",
      "It resumes from the newest checkpoint or savepoint in the state folder. SIGTERM or Ctrl-C stops it with a savepoint."
    })
final class RunCommand implements Callable<Integer> {
  private static final int MOST_PARALLELISM = 64;
  private static final Duration LONGEST_STOP = Duration.ofMinutes(10);
  private static final Duration LOOK_EVERY = Duration.ofSeconds(1);

  @Mixin final PipelineArgument argument = new PipelineArgument();

  @Option(
      names = "--state-dir",
      required = true,
      paramLabel = "DIR",
      description = "Where checkpoints, savepoints and Flink's log are kept.")
  Path stateDir = Path.of("");

  @Option(
      names = "--parallelism",
      paramLabel = "N",
      description = "Subtasks of each stage (default: ${DEFAULT-VALUE}).")
  int parallelism = 2;

  @Option(
      names = "--from-savepoint",
      paramLabel = "DIR",
      description = "Starts from this savepoint instead.")
  @Nullable Path savepoint;

  @Option(
      names = "--metrics",
      paramLabel = "[HOST:]PORT",
      description = "Serves metrics for Prometheus, on loopback unless a host is given.")
  @Nullable InetSocketAddress metrics;

  private final CompletableFuture<Void> stopAsked = new CompletableFuture<>();

  @Override
  public Integer call() throws Exception {
    checkOptions();
    Termination.onSignal(this::askToStop);
    Pipeline pipeline = argument.read();
    Preflight preflight = Preflight.check(pipeline);
    try (StateDir state = open()) {
      Logs.keepFlinkLogIn(stateDir);
      Path from = savepoint != null ? savepoint : state.newest().orElse(null);
      if (from == null && preflight.ledger().hasBatchesOf(pipeline.name())) {
        throw new Refusal(
            "ClickHouse holds rows of the pipeline \"%s\", and %s holds no checkpoint or savepoint to go on from. Give the --state-dir of the earlier run. To begin again, run `millrace rewind PIPELINE --to start` first."
                .formatted(pipeline.name(), stateDir));
      }
      Logs.of(RunCommand.class)
          .info("Starting {} {}", pipeline.name(), from == null ? "afresh" : "from " + from);
      EmbeddedJob job =
          new EmbeddedJob(
              pipeline,
              state,
              parallelism,
              metrics == null ? new Configuration() : MetricsServer.settings(metrics));
      try {
        job.submit(preflight, from);
        return supervise(job, pipeline);
      } finally {
        job.close();
      }
    }
  }

  private void checkOptions() {
    if (parallelism < 1 || parallelism > MOST_PARALLELISM) {
      throw argument.badCall(
          "--parallelism is from 1 to "
              + MOST_PARALLELISM
              + ". For more, submit the job to a Flink cluster.");
    }
    if (savepoint != null && !StateDir.isComplete(savepoint)) {
      throw argument.badCall(
          savepoint + " is not a savepoint. Name a folder that holds a file _metadata.");
    }
  }

  private StateDir open() {
    try {
      return new StateDir(stateDir);
    } catch (IOException e) {
      throw new Refusal(
          "Cannot keep state in %s (%s). Give a --state-dir that can be written."
              .formatted(stateDir, e));
    }
  }

  /** A second signal ends the process at once, which loses nothing either. */
  private void askToStop() {
    if (!stopAsked.complete(null)) {
      Runtime.getRuntime().halt(1);
    }
  }

  private static boolean hasEnded(CompletableFuture<?> ending, Duration patience)
      throws ExecutionException, InterruptedException {
    try {
      ending.get(patience.toMillis(), TimeUnit.MILLISECONDS);
      return true;
    } catch (TimeoutException e) {
      return false;
    }
  }

  private int supervise(EmbeddedJob job, Pipeline pipeline) throws Exception {
    Logger log = Logs.of(RunCommand.class);
    CompletableFuture<Object> ending = CompletableFuture.anyOf(stopAsked, job.outcome());
    RestartLog restarts = new RestartLog();
    boolean tidied = false;
    while (!hasEnded(ending, tidied ? LOOK_EVERY : LOOK_EVERY.dividedBy(10))) {
      tidied = tidied || job.dropEarlierCheckpoints();
      restarts.look(job);
    }
    if (!job.outcome().isDone()) {
      log.info("Stopping with a savepoint");
      Optional<Path> stopped = job.stop(LONGEST_STOP);
      if (stopped.isPresent()) {
        log.info("Stopped. The savepoint is {}", stopped.get());
        return 0;
      }
    }
    Throwable failure = job.outcome().getNow(Optional.empty()).orElse(null);
    if (failure == null) {
      throw new Refusal(
          "No savepoint could be taken, as a server does not answer. Nothing is lost: the next run goes on from the last checkpoint.");
    }
    Refusal refusal =
        Millrace.refusalIn(failure).orElseThrow(() -> new ExecutionException(failure));
    throw refusal instanceof BadSetting bad
        ? new Refusal(pipeline.locate(bad).getMessage())
        : refusal;
  }
}
