package io.millrace.job.cli;

import io.millrace.job.pipeline.Pipeline;
import io.millrace.job.status.Assessment;
import io.millrace.job.status.Status;
import io.millrace.job.status.StatusText;
import java.time.Duration;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "status",
    description = {
      "Shows each table's state, lag and counts, and what is wrong.",
      "It exits 1 if anything is."
    })
final class StatusCommand implements Callable<Integer> {
  private static final Duration REFRESH = Duration.ofSeconds(2);
  private static final String CLEAR_SCREEN = "\033[H\033[2J";

  @Mixin final PipelineArgument argument = new PipelineArgument();

  @Option(names = "--json", description = "Reports as JSON; with --watch, one line each time.")
  boolean json;

  @Option(names = "--watch", description = "Reports every two seconds, until it is stopped.")
  boolean watch;

  @Option(
      names = "--max-lag",
      paramLabel = "TIME",
      description = "A longer lag is wrong (default: 1m and two checkpoints).")
  @Nullable Duration longestLag;

  @Override
  @SuppressWarnings("SystemConsoleNull") // The method to ask instead is not in Java 17.
  public Integer call() throws InterruptedException {
    Pipeline pipeline = argument.read();
    while (true) {
      Status status =
          Assessment.of(
              pipeline, longestLag == null ? Assessment.longestLag(pipeline) : longestLag);
      if (json) {
        Json.print(status);
      } else {
        System.out.println(
            (watch && System.console() != null ? CLEAR_SCREEN : "") + StatusText.of(status));
      }
      if (!watch || System.out.checkError()) {
        return status.problems().isEmpty() ? 0 : 1;
      }
      Thread.sleep(REFRESH.toMillis());
    }
  }
}
