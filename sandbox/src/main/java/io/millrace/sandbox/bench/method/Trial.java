package io.millrace.sandbox.bench.method;

import io.millrace.sandbox.bench.stock.StockJob;
import io.millrace.sandbox.bench.stock.StockLauncher;
import io.millrace.sandbox.launch.MillraceProcess;
import io.millrace.sandbox.servers.ChildProcess;
import io.millrace.sandbox.servers.ClickHouseDatabase;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.apache.flink.util.FileUtils;
import org.jspecify.annotations.Nullable;

/** One tool's work on one input, in a ClickHouse database and a folder of its own. */
public abstract class Trial implements AutoCloseable {
  public final Bench bench;
  public final ClickHouseDatabase target;
  protected final Path dir;
  private @Nullable ChildProcess process;

  protected Trial(Bench bench, ClickHouseDatabase target) {
    this.bench = bench;
    this.target = target;
    this.dir = bench.newFolder(target.name());
  }

  /** Whatever comes before the clock starts. */
  protected void prepare() {}

  /** Starts the tool, and returns when all that the input holds is readable. */
  protected abstract void run();

  /** Refuses a table that differs from the input. */
  public abstract void check();

  public final Run timeAndCheck() {
    prepare();
    Run run = Run.of(this::run);
    check();
    return run;
  }

  /** Starts Millrace on a pipeline, or resumes it. The variables gain ClickHouse's. */
  protected final MillraceProcess startMillrace(String pipeline, Map<String, String> variables) {
    Map<String, String> env = new HashMap<>(variables);
    env.putAll(bench.sandbox().clickHouse().env());
    try {
      Path file = Files.writeString(dir.resolve("pipeline.yaml"), pipeline);
      var job = new MillraceProcess(file, env, dir.resolve("state"), log(), bench.parallelism());
      process = job.process();
      return job;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  protected final ChildProcess startStock(StockJob job, Map<String, String> env) {
    process = StockLauncher.start(job, env, target, dir, log(), bench.parallelism());
    return process;
  }

  private Path log() {
    return bench.logs().resolve(target.name() + ".log");
  }

  @Override
  public void close() {
    if (process != null) {
      process.close();
    }
    FileUtils.deleteDirectoryQuietly(dir.toFile());
    bench.sandbox().clickHouse().dropDatabase(target);
  }
}
