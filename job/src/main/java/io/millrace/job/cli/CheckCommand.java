package io.millrace.job.cli;

import static java.util.stream.Collectors.joining;

import io.millrace.connectors.row.Refusal;
import io.millrace.connectors.row.Table;
import io.millrace.connectors.text.Printable;
import io.millrace.job.check.Preflight;
import io.millrace.job.check.Problems;
import io.millrace.job.pipeline.Pipeline;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "check", description = "Checks a pipeline against its servers. It changes nothing.")
final class CheckCommand implements Callable<Integer> {
  @Mixin final PipelineArgument argument = new PipelineArgument();

  @Option(names = "--json", description = "Reports as JSON.")
  boolean json;

  @Override
  public Integer call() {
    Pipeline pipeline = argument.read();
    Preflight preflight = Preflight.survey(pipeline);
    List<Refusal> problems = preflight.problems();
    List<String> notes = new ArrayList<>(preflight.notes());
    if (problems.isEmpty()) {
      Preflight.noteOnGroups(pipeline).ifPresent(notes::add);
    }
    List<String> tables = preflight.tables().stream().map(Table::name).toList();
    if (json) {
      Json.print(
          Map.of(
              "pipeline",
              pipeline.name(),
              "tables",
              tables,
              "notes",
              notes,
              "problems",
              problems.stream().map(Refusal::getMessage).toList()));
    } else {
      notes.forEach(note -> System.out.println("Note: " + Printable.line(note)));
      System.out.println(
          problems.isEmpty()
              ? Printable.line(
                  "The pipeline %s can run. It fills: %s."
                      .formatted(pipeline.name(), String.join(", ", tables)))
              : problems.stream()
                  .map(problem -> Printable.line(problem.getMessage()))
                  .collect(joining("\n\n")));
    }
    return problems.isEmpty() ? 0 : Problems.status(Problems.of(problems));
  }
}
