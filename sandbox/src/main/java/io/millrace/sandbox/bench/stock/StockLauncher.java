package io.millrace.sandbox.bench.stock;

import static java.util.Objects.requireNonNull;

import io.millrace.sandbox.launch.Jvm;
import io.millrace.sandbox.servers.ChildProcess;
import io.millrace.sandbox.servers.ClickHouseDatabase;
import io.millrace.sandbox.servers.Loopback;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Map;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/**
 * Runs a stock job in a JVM of its own. The job stops with a savepoint when its standard input is
 * closed, and the next one in the same folder resumes from it.
 */
public final class StockLauncher {
  /** The variable that names a job's slot, publication or consumer group. */
  static final String NAME = "STOCK_NAME";

  static final String JDBC_URL = "CLICKHOUSE_JDBC_URL";

  private static final String GUAVA = "flink-shaded-guava.jar";
  private static final Path LAST_SAVEPOINT = Path.of("last-savepoint");

  private StockLauncher() {}

  public static ChildProcess start(
      StockJob job,
      Map<String, String> env,
      ClickHouseDatabase target,
      Path dir,
      Path log,
      int parallelism) {
    Path guava = dir.resolve(GUAVA);
    try (InputStream jar = requireNonNull(StockLauncher.class.getResourceAsStream(GUAVA))) {
      Files.copy(jar, guava, StandardCopyOption.REPLACE_EXISTING);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    ProcessBuilder command = ChildProcess.java(Jvm.forJob()).directory(dir.toFile());
    command
        .command()
        .addAll(
            List.of(
                // It makes far more garbage than Millrace, so it keeps the JVM's young generation.
                "-XX:NewRatio=2",
                "-Djava.io.tmpdir=" + dir,
                StockLauncher.class.getName(),
                job.name(),
                Integer.toString(parallelism)));
    command.environment().putAll(env);
    command.environment().put(NAME, target.name());
    command.environment().put(JDBC_URL, "jdbc:clickhouse:" + target.url() + "/" + target.name());
    command.environment().merge("CLASSPATH", File.pathSeparator + guava, String::concat);
    return ChildProcess.start("The stock Flink job", command, log);
  }

  public static void main(String[] args) {
    try {
      run(StockJob.valueOf(args[0]), Integer.parseInt(args[1]));
      System.exit(0);
    } catch (Exception e) {
      fail(e);
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored")
  private static void run(StockJob job, int parallelism) throws Exception {
    var flink = StreamExecutionEnvironment.createLocalEnvironment(parallelism, settings());
    job.addTo(flink, System.getenv());
    JobClient client = flink.executeAsync();
    client
        .getJobExecutionResult()
        .whenComplete((result, failure) -> {
          if (failure != null) {
            fail(failure);
          }
        });
    System.in.readAllBytes();
    String savepoint =
        client.stopWithSavepoint(false, uri("savepoints"), SavepointFormatType.NATIVE).get();
    Files.writeString(LAST_SAVEPOINT, savepoint);
  }

  private static Configuration settings() throws IOException {
    var settings = new Configuration();
    settings.setString("rest.bind-address", Loopback.HOST);
    settings.setString("jobmanager.bind-host", Loopback.HOST);
    settings.setString("taskmanager.bind-host", Loopback.HOST);
    settings.setString("restart-strategy.type", "none");
    settings.setString("pipeline.object-reuse", "true");
    settings.setString("pipeline.generic-types", "false");
    settings.setString("state.backend.type", "rocksdb");
    settings.setString("state.backend.rocksdb.use-bloom-filter", "true");
    settings.setString("taskmanager.memory.managed.size", "1g");
    settings.setString("execution.checkpointing.interval", "1s");
    settings.setString("execution.checkpointing.incremental", "true");
    settings.setString("execution.checkpointing.dir", uri("checkpoints"));
    if (Files.exists(LAST_SAVEPOINT)) {
      settings.setString("execution.state-recovery.path", Files.readString(LAST_SAVEPOINT));
    }
    return settings;
  }

  private static String uri(String folder) {
    return "file://" + Path.of(folder).toAbsolutePath();
  }

  /** Prints the root cause last, where the benchmark quotes the log. */
  private static void fail(Throwable failure) {
    System.err.println(ExceptionUtils.getStackTrace(failure));
    System.err.println(ExceptionUtils.getRootCauseMessage(failure));
    Runtime.getRuntime().halt(1);
  }
}
