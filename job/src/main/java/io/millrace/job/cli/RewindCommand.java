package io.millrace.job.cli;

import io.millrace.connectors.text.Printable;
import io.millrace.job.rewind.Rewind;
import io.millrace.job.rewind.Savepoint;
import io.millrace.job.run.StateDir;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "rewind",
    description = {
      "With the job stopped, makes ClickHouse and the slot fit an older savepoint, or a start without state.",
      "Kafka tables lose their newer rows and read them again. PostgreSQL tables are loaded again."
    })
final class RewindCommand implements Callable<Integer> {
  private static final Path START = Path.of("start");

  @Mixin final PipelineArgument argument = new PipelineArgument();

  @Option(
      names = "--to",
      required = true,
      paramLabel = "DIR|start",
      description = "A savepoint's folder, or `start` for no state.")
  Path to = START;

  @Override
  public Integer call() throws InterruptedException {
    if (!to.equals(START) && !StateDir.isComplete(to)) {
      throw argument.badCall(
          to + " is not a savepoint. Name a folder that holds a file _metadata, or `start`.");
    }
    Rewind.to(argument.read(), to.equals(START) ? Savepoint.START : Savepoint.read(to))
        .forEach((table, outcome) ->
            System.out.printf("%s: %s%n", Printable.line(table), describe(outcome)));
    System.out.println(
        to.equals(START)
            ? "Rewound. Start the job without state: give `run` an empty --state-dir."
            : "Rewound. Start the job from "
                + to
                + ": give it to `run --from-savepoint` or `flink run -s`.");
    return 0;
  }

  private static String describe(Rewind.Outcome outcome) {
    return switch (outcome) {
      case LOADED -> "will be loaded again, and stays readable meanwhile";
      case CUT -> "its newer rows were deleted, and will be read again";
      case KEPT -> "left as it is";
      case DISOWNED -> "left as it is, and no longer the pipeline's";
    };
  }
}
