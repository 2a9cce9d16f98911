package io.millrace.sandbox.launch;

import com.google.common.util.concurrent.Futures;
import io.millrace.job.cli.Waiter;
import io.millrace.job.pipeline.Pipeline;
import io.millrace.job.pipeline.PipelineFile;
import io.millrace.sandbox.servers.ChildProcess;
import io.millrace.sandbox.servers.ChildProcess.Signal;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.FutureTask;

/** One {@code millrace run}, with its defaults. */
public final class MillraceProcess implements AutoCloseable {
  private static final Duration POLL = Duration.ofMillis(10);

  private final Path pipeline;
  private final Map<String, String> env;
  private final ChildProcess job;

  /** Starts the job, which resumes if the state folder has been used before. */
  public MillraceProcess(Path pipeline, Map<String, String> env, Path stateDir, Path log) {
    this(pipeline, env, stateDir, log, 2);
  }

  public MillraceProcess(
      Path pipeline, Map<String, String> env, Path stateDir, Path log, int parallelism) {
    this.pipeline = pipeline;
    this.env = Map.copyOf(env);
    job =
        start(
            log,
            "run",
            "--state-dir",
            stateDir.toString(),
            "--parallelism",
            Integer.toString(parallelism));
  }

  public Pipeline pipeline() {
    return PipelineFile.read(pipeline, env);
  }

  public ChildProcess process() {
    return job;
  }

  /** Does what {@code millrace wait} does, but fails as soon as the job has ended. */
  public void awaitCaughtUp(Duration limit) {
    var waiting =
        new FutureTask<Boolean>(() -> {
          Waiter.await(pipeline(), limit);
          return true;
        });
    var thread = new Thread(waiting, "wait");
    thread.start();
    try {
      job.await("catching up", limit, POLL, waiting::isDone);
      Futures.getUnchecked(waiting);
    } finally {
      thread.interrupt();
    }
  }

  /** Runs {@code millrace verify} beside the job, and fails unless all is equal. */
  public void verify(Path log) {
    try (ChildProcess verify = start(log, "verify")) {
      verify.awaitSuccess();
    }
  }

  /** Stops the job with a savepoint. */
  public void stop() {
    job.stop(Signal.TERM);
    job.awaitSuccess();
  }

  @Override
  public void close() {
    job.close();
  }

  private ChildProcess start(Path log, String name, String... flags) {
    List<String> options = new ArrayList<>(Jvm.forJob());
    options.addAll(Jvm.fromUser());
    ProcessBuilder command = ChildProcess.java(options);
    command.command().addAll(List.of("io.millrace.sandbox.Main", name, pipeline.toString()));
    command.command().addAll(List.of(flags));
    command.environment().putAll(env);
    return ChildProcess.start("millrace " + name, command, log);
  }
}
