package io.millrace.sandbox.servers;

import static java.util.Objects.requireNonNull;

import io.millrace.sandbox.servers.ChildProcess.Signal;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** A server that keeps its port and its data however often it is stopped, killed and started. */
public abstract sealed class Server implements AutoCloseable
    permits PostgresServer, KafkaServer, ClickHouseServer {
  private static final Duration START_LIMIT = Duration.ofMinutes(3);
  private static final Duration POLL = Duration.ofMillis(50);

  final Path dir;
  final int port = Loopback.freePort();
  private final Signal stopSignal;
  private volatile @Nullable ChildProcess process;

  Server(Path dir, Signal stopSignal) {
    this.dir = dir.toAbsolutePath();
    this.stopSignal = stopSignal;
  }

  /** Prepares whatever is missing in the server's folder, and starts its process. */
  abstract ChildProcess launch() throws IOException;

  abstract boolean answers();

  /** The variables through which a pipeline file and the usual clients reach this server. */
  public abstract Map<String, String> env();

  public final int port() {
    return port;
  }

  public final Path log() {
    return dir.resolve("server.log");
  }

  public final synchronized boolean isRunning() {
    return process != null && process.isAlive();
  }

  /** Returns once the server answers. Does nothing to one that runs. */
  public final synchronized void start() {
    if (isRunning()) {
      return;
    }
    try {
      Files.createDirectories(dir);
      process = launch();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    process.await("answering on port " + port, START_LIMIT, POLL, this::answers);
  }

  /** Shuts the server down in good order. */
  public final synchronized void stop() {
    if (process != null) {
      process.stop(stopSignal);
    }
  }

  /** Ends the server as a crash would. */
  public final synchronized void kill() {
    if (process != null) {
      process.kill();
    }
  }

  public final synchronized void restart() {
    stop();
    start();
  }

  /** Polls until a condition holds, and fails if the server ends or the time is up first. */
  public final void await(String goal, Duration limit, Duration interval, BooleanSupplier reached) {
    requireNonNull(process, "never started").await(goal, limit, interval, reached);
  }

  @Override
  public final void close() {
    stop();
  }

  final synchronized void signal(Signal signal) {
    if (process != null) {
      process.signal(signal);
    }
  }
}
