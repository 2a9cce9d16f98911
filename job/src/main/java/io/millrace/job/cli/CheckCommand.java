package io.millrace.job.cli;

import io.millrace.connectors.row.Table;
import io.millrace.job.check.Preflight;
import io.millrace.job.pipeline.Pipeline;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "check", description = "Checks a pipeline against its servers. It changes nothing.")
final class CheckCommand implements Runnable {
  @Mixin final PipelineArgument argument = new PipelineArgument();

  @picocli.CommandLine.Option(names = "--json", description = "Reports as JSON.")
  boolean json;

  @Override
  public void run() {
    Pipeline pipeline = argument.read();
    Preflight preflight = Preflight.check(pipeline);
    List<String> tables = preflight.tables().stream().map(Table::name).toList();
    if (json) {
      Json.print(Map.of("pipeline", pipeline.name(), "tables", tables, "notes", preflight.notes()));
      return;
    }
    preflight.notes().forEach(note -> System.out.println("Note: " + note));
    System.out.printf(
        "The pipeline %s can run. It fills: %s.%n", pipeline.name(), String.join(", ", tables));
  }
}
