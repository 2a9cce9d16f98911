package io.millrace.sandbox.servers;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.connectors.row.Refusal;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;

/**
 * A process that cannot outlive this JVM. Beside it runs a shell that waits on a pipe from us; the
 * kernel closes that pipe however the JVM ends, and the shell then ends the process.
 */
public final class ChildProcess implements AutoCloseable {
  /** The signals that are sent to children. */
  public enum Signal {
    TERM,
    INT,
    QUIT,
    KILL,
    STOP,
    CONT
  }

  private static final String WATCHDOG =
      "trap '' HUP INT TERM; read -r _ || { kill -s \"$1\" \"$2\"; kill -s CONT \"$2\"; }";
  private static final Duration GRACE = Duration.ofMinutes(2);
  private static final int QUOTED_LINES = 6;

  private static final Set<ChildProcess> RUNNING = ConcurrentHashMap.newKeySet();

  private final String name;
  private final Process process;

  /** Asked for once the process has gone, it would wait for whichever has its id by then. */
  private final CompletableFuture<Process> ended;

  private final Path log;
  private final Signal fatal;

  private ChildProcess(String name, Process process, Path log, Signal fatal) {
    this.name = name;
    this.process = process;
    this.ended = process.onExit();
    this.log = log;
    this.fatal = fatal;
  }

  /** Starts a command with its output appended to a log. */
  public static ChildProcess start(String name, ProcessBuilder command, Path log) {
    return start(name, command, log, Signal.KILL);
  }

  /** The same, for a process that is ended at once by another signal than KILL. */
  @SuppressWarnings("FutureReturnValueIgnored")
  static ChildProcess start(String name, ProcessBuilder command, Path log, Signal fatal) {
    try {
      Process process =
          command.redirectErrorStream(true).redirectOutput(Redirect.appendTo(log.toFile())).start();
      Process watchdog = shell(WATCHDOG, fatal, process).start();
      var child = new ChildProcess(name, process, log, fatal);
      RUNNING.add(child);
      child.ended.thenRun(watchdog::destroyForcibly).thenRun(() -> RUNNING.remove(child));
      return child;
    } catch (IOException e) {
      throw new Refusal(
          "%s did not start: %s. Check that %s is installed and on PATH."
              .formatted(name, e.getMessage(), command.command().getFirst()));
    }
  }

  /** A command that starts a JVM like this one; the arguments end with a class and its own. */
  public static ProcessBuilder java(List<String> arguments) {
    var command = new ProcessBuilder(System.getProperty("java.home") + "/bin/java");
    command.environment().put("CLASSPATH", System.getProperty("java.class.path"));
    command.command().addAll(arguments);
    return command;
  }

  private static ProcessBuilder shell(String script, Signal signal, Process target) {
    return new ProcessBuilder("sh", "-c", script, "sh", signal.name(), Long.toString(target.pid()))
        .redirectErrorStream(true)
        .redirectOutput(Redirect.DISCARD);
  }

  /** Those that this JVM has started, and that have not ended. */
  public static List<ChildProcess> running() {
    return List.copyOf(RUNNING);
  }

  public String name() {
    return name;
  }

  public Usage usage() {
    return Usage.of(process.toHandle());
  }

  public boolean isAlive() {
    return process.isAlive();
  }

  public Path log() {
    return log;
  }

  public void signal(Signal signal) {
    if (process.isAlive()) {
      try {
        shell("kill -s \"$1\" \"$2\"", signal, process).start().onExit().join();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  /** Polls until a condition holds, and fails if the process ends or the time is up first. */
  public void await(String goal, Duration limit, Duration interval, BooleanSupplier reached) {
    long deadline = System.nanoTime() + limit.toNanos();
    while (!reached.getAsBoolean()) {
      if (endsWithin(interval)) {
        throw failure("ended with status " + process.exitValue() + " before " + goal);
      }
      if (System.nanoTime() - deadline > 0) {
        throw failure("ran for " + limit.toSeconds() + " s without " + goal);
      }
    }
  }

  /** Waits for the process to end by itself, and fails unless its status is 0. */
  public void awaitSuccess() {
    int status = ended.join().exitValue();
    if (status != 0) {
      throw failure("ended with status " + status);
    }
  }

  /** Asks the process to end, kills it if it does not, and returns its exit status. */
  public int stop(Signal request) {
    signal(request);
    signal(Signal.CONT);
    if (!endsWithin(GRACE)) {
      kill();
    }
    return process.exitValue();
  }

  /** Ends the process at once, as a crash would. */
  public void kill() {
    signal(fatal);
    ended.join();
  }

  @Override
  public void close() {
    kill();
  }

  /** Writes to the process's standard input, and closes it. */
  public void feed(InputStream input) {
    try (var stdin = process.getOutputStream()) {
      input.transferTo(stdin);
    } catch (IOException e) {
      throw failure("did not take its input (" + e.getMessage() + ")");
    }
  }

  private boolean endsWithin(Duration time) {
    try {
      return process.waitFor(time.toMillis(), TimeUnit.MILLISECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new Refusal("Interrupted while waiting for " + name + ".");
    }
  }

  private Refusal failure(String what) {
    try {
      List<String> lines = new String(Files.readAllBytes(log), UTF_8).lines().toList();
      String last =
          lines.stream()
              .skip(Math.max(0, lines.size() - QUOTED_LINES))
              .map(String::strip)
              .collect(Collectors.joining(" | "));
      return new Refusal("%s %s. Its log, %s, ends: %s".formatted(name, what, log, last));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
