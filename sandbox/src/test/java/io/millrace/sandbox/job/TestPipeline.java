package io.millrace.sandbox.job;

import static java.util.Objects.requireNonNull;

import io.millrace.job.check.Preflight;
import io.millrace.job.cli.Waiter;
import io.millrace.job.pipeline.Pipeline;
import io.millrace.job.pipeline.PipelineFile;
import io.millrace.job.run.EmbeddedJob;
import io.millrace.job.run.StateDir;
import io.millrace.sandbox.SharedSandbox;
import io.millrace.sandbox.servers.ClickHouseDatabase;
import io.millrace.sandbox.servers.Database;
import io.millrace.sandbox.servers.PostgresDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import org.apache.flink.runtime.executiongraph.ErrorInfo;
import org.apache.flink.util.FileUtils;
import org.jspecify.annotations.Nullable;

/**
 * A pipeline with databases of its own on the shared servers, and its job in this JVM.
 *
 * <p>Every wait ends as soon as the job fails, with the job's own failure as its cause.
 */
public final class TestPipeline implements AutoCloseable {
  /** Reached only when something hangs. */
  public static final Duration LIMIT = Duration.ofMinutes(3);

  private static final Duration POLL = Duration.ofMillis(50);

  /** More than this many in one wait are a job that cannot recover. */
  private static final int MOST_FAILOVERS = 5;

  private final String name;
  private final Path dir;
  private final ClickHouseDatabase clickHouse;
  private @Nullable PostgresDatabase postgres;
  private @Nullable StateDir state;
  private @Nullable EmbeddedJob job;
  private int allowedFailovers;
  private String clickHouseUrl;

  /** The pipeline, its slot and its databases are named after the prefix. */
  public TestPipeline(String prefix) throws IOException {
    name = Database.freshName(prefix);
    dir = Files.createTempDirectory(name);
    clickHouse = SharedSandbox.clickHouse().database(name);
    clickHouseUrl = clickHouse.url();
  }

  /** Any file written after this leads the job through a proxy. */
  public void reachClickHouseAt(String url) {
    clickHouseUrl = url;
  }

  public String name() {
    return name;
  }

  /** A folder that is deleted with the pipeline. */
  public Path dir() {
    return dir;
  }

  public Path file() {
    return dir.resolve("pipeline.yaml");
  }

  public Path stateDir() {
    return dir.resolve("state");
  }

  /** The target, which the job creates. */
  public ClickHouseDatabase clickHouse() {
    return clickHouse;
  }

  /** The source. It is created at the first call, and is in any file written after that. */
  public PostgresDatabase postgres() {
    if (postgres == null) {
      postgres = SharedSandbox.postgres().createDatabase(name);
    }
    return postgres;
  }

  /** Writes the pipeline file: the name, a short interval and the servers, then this YAML. */
  public void define(String yaml) throws IOException {
    String text =
        "name: %s\ncheckpoint-interval: 200ms\nclickhouse: {url: '%s', database: %s}\n"
            .formatted(name, clickHouseUrl, clickHouse.name());
    if (postgres != null) {
      text +=
          "postgres: {url: '%s', user: %s, password: '%s'}\n"
              .formatted(postgres.url(), postgres.user(), postgres.password());
    }
    Files.writeString(file(), text + yaml);
  }

  public Pipeline read() {
    return PipelineFile.read(file(), Map.of());
  }

  /** Starts the job from its newest checkpoint or savepoint, if it has one. */
  public void start(int parallelism) throws Exception {
    startFrom(state().newest().orElse(null), parallelism);
  }

  /** Starts the job from a savepoint, or with null from nothing. */
  public void startFrom(@Nullable Path savepoint, int parallelism) throws Exception {
    if (job != null) {
      throw new IllegalStateException("The job of " + name + " is running");
    }
    Pipeline pipeline = read();
    Preflight preflight = Preflight.check(pipeline);
    allowedFailovers = 0;
    job = new EmbeddedJob(pipeline, state(), parallelism);
    job.submit(preflight, savepoint);
  }

  private StateDir state() throws IOException {
    if (state == null) {
      state = new StateDir(stateDir());
    }
    return state;
  }

  public EmbeddedJob job() {
    return requireNonNull(job, "The job is not running");
  }

  /** Lets the running job restart. Otherwise its first failure fails the test. */
  public void allowFailovers() {
    allowedFailovers = MOST_FAILOVERS;
  }

  /** Does what {@code millrace wait} does. */
  public void awaitCaughtUp() throws Exception {
    Pipeline pipeline = read();
    FutureTask<Boolean> waiting =
        new FutureTask<>(() -> {
          Waiter.await(pipeline, LIMIT.multipliedBy(2));
          return true;
        });
    new Thread(waiting, "wait").start();
    try {
      await("catching up", waiting::isDone);
      waiting.get();
    } finally {
      waiting.cancel(true);
    }
  }

  /** Polls until a condition holds, while the job runs. */
  public void await(String goal, Callable<Boolean> reached) throws Exception {
    long deadline = System.nanoTime() + LIMIT.toNanos();
    Set<Long> failovers = new HashSet<>();
    while (!reached.call()) {
      if (job().outcome().isDone()) {
        throw new AssertionError(
            "The job ended before " + goal, job().outcome().get().orElse(null));
      }
      Optional<ErrorInfo> failure = lastFailure();
      Throwable cause = failure.map(ErrorInfo::getException).orElse(null);
      failure.ifPresent(each -> failovers.add(each.getTimestamp()));
      if (failovers.size() > allowedFailovers) {
        throw new AssertionError("The job failed before " + goal, cause);
      }
      if (System.nanoTime() - deadline > 0) {
        throw new AssertionError("The job ran for " + LIMIT + " without " + goal, cause);
      }
      Thread.sleep(POLL.toMillis());
    }
  }

  /** The cause of the job's last restart. */
  public Optional<ErrorInfo> lastFailure() throws Exception {
    return job().lastFailure();
  }

  /** Waits for the job to fail for good, and returns why. It can then be started again. */
  public Throwable awaitFailure() throws Exception {
    Optional<Throwable> failure = job().outcome().get(LIMIT.toSeconds(), TimeUnit.SECONDS);
    crash();
    return failure.orElseThrow(() -> new AssertionError("The job ended with no failure"));
  }

  /** Stops the job, and returns its savepoint. */
  public Path stop() throws Exception {
    Optional<Path> savepoint = job().stop(LIMIT);
    Throwable failure = job().outcome().getNow(Optional.empty()).orElse(null);
    crash();
    return savepoint.orElseThrow(() -> new AssertionError("The job took no savepoint", failure));
  }

  /** Ends the job wherever it is, with no savepoint. */
  public void crash() throws Exception {
    if (job != null) {
      job.close();
      job = null;
    }
  }

  /** Ends the job, and drops the slot, the databases and the state. */
  @Override
  public void close() throws Exception {
    crash();
    if (state != null) {
      state.close();
    }
    if (postgres != null) {
      SharedSandbox.postgres().dropDatabase(postgres);
    }
    SharedSandbox.clickHouse().dropDatabase(clickHouse);
    FileUtils.deleteDirectory(dir.toFile());
  }
}
