package io.millrace.sandbox;

import io.millrace.connectors.row.Refusal;
import io.millrace.job.cli.Termination;
import io.millrace.sandbox.servers.Sandbox;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code millrace sandbox}. */
@Command(
    name = "sandbox",
    description = "Runs PostgreSQL, Kafka and ClickHouse on free loopback ports until stopped.")
final class SandboxCommand implements Callable<Integer> {
  @Option(
      names = "--dir",
      required = true,
      paramLabel = "D",
      description = "Holds the servers' data and logs. D/env appears once all of them answer.")
  private Path dir = Path.of("");

  @Override
  public Integer call() throws InterruptedException {
    var stopped = new CountDownLatch(1);
    Termination.onSignal(stopped::countDown);
    try (FileChannel lock =
        FileChannel.open(
            Files.createDirectories(dir).resolve("lock"),
            StandardOpenOption.CREATE,
            StandardOpenOption.WRITE)) {
      if (lock.tryLock() == null) {
        throw new Refusal(
            "Another sandbox is running in " + dir + ". Stop it, or give another --dir.");
      }
      serveUntil(stopped);

    } catch (IOException e) {
      throw new Refusal(
          "The sandbox cannot write to %s (%s). Give a --dir that is a writable folder."
              .formatted(dir, e));
    }
    return 0;
  }

  private void serveUntil(CountDownLatch stopped) throws IOException, InterruptedException {
    Path env = dir.resolve("env");
    Files.deleteIfExists(env);
    try (var sandbox = new Sandbox(dir)) {
      sandbox.start();
      Path partial = dir.resolve("env.partial");
      Files.deleteIfExists(partial);
      Files.write(
          Sandbox.createPrivateFile(partial),
          sandbox.env().entrySet().stream().map(e -> e.getKey() + "=" + e.getValue()).toList());
      Files.move(partial, env, StandardCopyOption.ATOMIC_MOVE);
      System.out.printf(
          """
          PostgreSQL  %s
          Kafka       %s
          ClickHouse  %s
          Their variables are in %s; `set -a` and source it. Ctrl-C stops the servers.
          """,
          sandbox.postgres().database().url(),
          sandbox.kafka().bootstrapServers(),
          sandbox.clickHouse().url(),
          env.toAbsolutePath());
      stopped.await();
    } finally {
      Files.deleteIfExists(env);
    }
  }
}
