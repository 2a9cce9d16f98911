package io.millrace.job.cli;

import com.google.common.net.HostAndPort;
import io.millrace.connectors.row.Refusal;
import io.millrace.connectors.text.Printable;
import io.millrace.job.check.Problems;
import io.millrace.job.pipeline.Durations;
import java.io.PrintWriter;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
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
      InitCommand.class,
      CheckCommand.class,
      PlanCommand.class,
      RunCommand.class,
      WaitCommand.class,
      StatusCommand.class,
      UiCommand.class,
      VerifyCommand.class,
      CompletenessCommand.class,
      DeadLettersCommand.class,
      ResyncCommand.class,
      RewindCommand.class,
      AlterCommand.class,
      CompactCommand.class,
      RetireCommand.class,
      SchemaCommand.class,
      CompletionCommand.class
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

  /** Runs one command, and returns its status. */
  public static int execute(String[] arguments) {
    return commandLine().execute(arguments);
  }

  /** All the commands, ready to parse or to run. Further ones are picocli's classes or objects. */
  public static CommandLine commandLine(Object... furtherCommands) {
    CommandLine line = new CommandLine(new Millrace());
    Arrays.stream(furtherCommands).forEach(line::addSubcommand);
    return line.setExpandAtFiles(false)
        .registerConverter(Duration.class, Millrace::duration)
        .registerConverter(InetSocketAddress.class, Millrace::address)
        .setExecutionStrategy(Millrace::run)
        .setParameterExceptionHandler((failure, given) -> reportCall(failure))
        .setExecutionExceptionHandler(
            (failure, command, parsed) -> report(failure, command.getErr()));
  }

  /** Help does not wait for the logging to start. */
  private static int run(CommandLine.ParseResult parsed) {
    Integer helped = CommandLine.executeHelpRequest(parsed);
    if (helped != null) {
      return helped;
    }
    Logs.start();
    return new CommandLine.RunLast().execute(parsed);
  }

  private static Duration duration(String text) {
    try {
      return Durations.parse(text);
    } catch (IllegalArgumentException e) {
      throw new CommandLine.TypeConversionException(e.getMessage());
    }
  }

  /** A port alone is on loopback. */
  private static InetSocketAddress address(String text) {
    try {
      HostAndPort given = HostAndPort.fromString(text.contains(":") ? text : "127.0.0.1:" + text);
      if (given.hasPort() && !given.getHost().isEmpty()) {
        return new InetSocketAddress(InetAddress.getByName(given.getHost()), given.getPort());
      }
    } catch (IllegalArgumentException | UnknownHostException e) {
      // The same words serve for every mistake.
    }
    throw new CommandLine.TypeConversionException(
        "write PORT or HOST:PORT, such as 9249 or 0.0.0.0:9249.");
  }

  /** The whole help would push the mistake off the screen, so only a bare command gets it. */
  private static int reportCall(CommandLine.ParameterException failure) {
    CommandLine command = failure.getCommandLine();
    PrintWriter err = command.getErr();
    err.println(Printable.lines(String.valueOf(failure.getMessage())));
    if (String.valueOf(failure.getMessage()).startsWith("Missing required subcommand")) {
      command.usage(err);
    } else if (!CommandLine.UnmatchedArgumentException.printSuggestions(failure, err)) {
      err.println("See `" + command.getCommandSpec().qualifiedName() + " --help`.");
    }
    return 2;
  }

  /** Only a bug of ours gets a stack trace. */
  private static int report(Throwable failure, PrintWriter err) {
    Optional<Refusal> refusal = refusalIn(failure);
    if (refusal.isEmpty()) {
      failure.printStackTrace(err);
      return 1;
    }
    err.println(Printable.lines(refusal.get().getMessage()));
    return Problems.status(refusal.get());
  }

  static Optional<Refusal> refusalIn(Throwable failure) {
    return ExceptionUtils.findThrowableSerializedAware(
        failure, Refusal.class, Millrace.class.getClassLoader());
  }
}
