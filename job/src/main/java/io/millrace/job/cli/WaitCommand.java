package io.millrace.job.cli;

import java.time.Duration;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "wait",
    description = "Returns once all that the sources hold now is in ClickHouse, moves included.")
final class WaitCommand implements Callable<Integer> {
  @Mixin final PipelineArgument argument = new PipelineArgument();

  @Option(
      names = "--timeout",
      paramLabel = "TIME",
      description = "How long to wait, such as 30s (default: 5m).")
  Duration timeout = Duration.ofMinutes(5);

  @Override
  public Integer call() throws InterruptedException {
    Waiter.await(argument.read(), timeout);
    return 0;
  }
}
