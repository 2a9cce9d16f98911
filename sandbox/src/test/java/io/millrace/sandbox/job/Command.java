package io.millrace.sandbox.job;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.job.cli.Millrace;
import io.millrace.sandbox.Main;
import io.millrace.sandbox.launch.Jvm;
import io.millrace.sandbox.servers.ChildProcess;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** The command line, in a JVM of its own whose time zone is not the servers'. */
public final class Command {
  /** The output is both streams together, unless the method says otherwise. */
  public record Result(int status, String output) {}

  private Command() {}

  /** Starts {@code millrace run} for a pipeline. */
  public static ChildProcess startJob(TestPipeline pipeline, int parallelism) throws IOException {
    return ChildProcess.start(
        "millrace run",
        of(
            "run",
            pipeline.file(),
            "--state-dir",
            pipeline.stateDir(),
            "--parallelism",
            parallelism),
        newLog(pipeline));
  }

  /** Runs a command that ends by itself. The arguments follow the pipeline file. */
  public static Result run(String name, TestPipeline pipeline, Object... arguments)
      throws IOException, InterruptedException {
    ProcessBuilder command = of(name, pipeline.file());
    Stream.of(arguments).map(Object::toString).forEach(command.command()::add);
    return run(command, newLog(pipeline));
  }

  /** Runs a command in this JVM, which is quicker. */
  public static Result here(Object... words) {
    return inThisJvm(UnaryOperator.identity(), words);
  }

  /** The same, but the result holds only standard output. */
  public static Result hereWithoutErrors(Object... words) {
    return inThisJvm(captured -> System.err, words);
  }

  /** Given the stream that is captured, the operator says where standard error goes. */
  private static Result inThisJvm(UnaryOperator<PrintStream> errors, Object[] words) {
    PrintStream out = System.out;
    PrintStream err = System.err;
    ByteArrayOutputStream printed = new ByteArrayOutputStream();
    System.setOut(new PrintStream(printed, true, UTF_8));
    System.setErr(errors.apply(System.out));
    try {
      int status = Millrace.execute(Stream.of(words).map(Object::toString).toArray(String[]::new));
      return new Result(status, printed.toString(UTF_8));
    } finally {
      System.setOut(out);
      System.setErr(err);
    }
  }

  /** Runs any program to its end. */
  public static Result run(ProcessBuilder command, Path log)
      throws IOException, InterruptedException {
    Process process = command.redirectErrorStream(true).redirectOutput(log.toFile()).start();
    try {
      if (!process.waitFor(TestPipeline.LIMIT.toSeconds(), TimeUnit.SECONDS)) {
        throw new AssertionError("The command did not end: " + Files.readString(log));
      }
      return new Result(process.exitValue(), Files.readString(log));
    } finally {
      process.destroyForcibly();
    }
  }

  private static Path newLog(TestPipeline pipeline) throws IOException {
    return Files.createTempFile(pipeline.dir(), "command", ".log");
  }

  public static ProcessBuilder of(Object... arguments) {
    List<String> words = new ArrayList<>(Jvm.forJob());
    words.addAll(List.of("-Xmx1g", "-XX:TieredStopAtLevel=1", "-Duser.timezone=Asia/Shanghai"));
    words.add(Main.class.getName());
    Stream.of(arguments).map(Object::toString).forEach(words::add);
    return ChildProcess.java(words);
  }
}
