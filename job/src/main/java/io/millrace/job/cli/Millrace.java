package io.millrace.job.cli;

import io.millrace.connectors.row.Refusal;
import io.millrace.job.pipeline.Durations;
import io.millrace.job.pipeline.PipelineError;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.Arrays;
import java.util.Optional;
import org.apache.flink.util.ExceptionUtils;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ScopeType;

/** The command line. Status 0 is success, 1 a failure or a finding, and 2 a bad call or file. */
@Command(
    name = "millrace",
    description = "Keeps ClickHouse equal to PostgreSQL and Kafka.",
    subcommands = {
      CheckCommand.class,
      DeadLettersCommand.class,
      ResyncCommand.class,
      RunCommand.class,
      VerifyCommand.class,
      WaitCommand.class
    })
public final class Millrace {
  @CommandLine.Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = ScopeType.INHERIT,
      description = "Shows this help.")
  boolean help;

  private Millrace() {}

  public static void main(String[] arguments) {
    System.exit(execute(arguments));
  }

  /**
   * Runs one command, and returns its status. Further commands are picocli's classes or objects.
   */
  public static int execute(String[] arguments, Object... furtherCommands) {
    CommandLine line = new CommandLine(new Millrace());
    Arrays.stream(furtherCommands).forEach(line::addSubcommand);
    return line.setExpandAtFiles(false)
        .registerConverter(Duration.class, Millrace::duration)
        .setExecutionExceptionHandler(
            (failure, command, parsed) -> report(failure, command.getErr()))
        .execute(arguments);
  }

  private static Duration duration(String text) {
    try {
      return Durations.parse(text);
    } catch (IllegalArgumentException e) {
      throw new CommandLine.TypeConversionException(e.getMessage());
    }
  }

  /** Only a bug of ours gets a stack trace. */
  private static int report(Throwable failure, PrintWriter err) {
    Optional<Refusal> refusal = refusalIn(failure);
    if (refusal.isEmpty()) {
      failure.printStackTrace(err);
      return 1;
    }
    err.println(refusal.get().getMessage());
    return refusal.get() instanceof PipelineError ? 2 : 1;
  }

  static Optional<Refusal> refusalIn(Throwable failure) {
    return ExceptionUtils.findThrowableSerializedAware(
        failure, Refusal.class, Millrace.class.getClassLoader());
  }
}
