package io.millrace.job.cli;

import io.millrace.connectors.row.type.Names;
import io.millrace.connectors.text.Printable;
import io.millrace.job.pipeline.Pipeline;
import io.millrace.job.verify.Verdict;
import io.millrace.job.verify.Verification;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.concurrent.Callable;
import java.util.function.Predicate;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "verify",
    description =
        "Compares the PostgreSQL tables and paths tables with their source, value by value.")
final class VerifyCommand implements Callable<Integer> {
  @Mixin final PipelineArgument argument = new PipelineArgument();

  @Option(names = "--repair", description = "Mends the rows that differ, through the running job.")
  boolean repair;

  @Option(
      names = "--table",
      paramLabel = "TABLE",
      description = "Compares only this table. It can be repeated.")
  List<String> tables = new ArrayList<>();

  @Option(names = "--json", description = "Prints the report as JSON.")
  boolean json;

  @Option(
      names = "--timeout",
      paramLabel = "TIME",
      description = "How long each wait for the job may take (default: 5m).")
  Duration timeout = Duration.ofMinutes(5);

  @Override
  public Integer call() throws Exception {
    Pipeline pipeline = argument.read();
    List<String> known = Verification.tables(pipeline);
    for (String table : tables) {
      if (!known.contains(table)) {
        throw argument.badCall(
            "The pipeline has no PostgreSQL table \"%s\". %s"
                .formatted(table, Names.suggest(table, known)));
      }
    }
    Predicate<String> wanted = table -> tables.isEmpty() || tables.contains(table);
    try (Verification verification =
        new Verification(pipeline, () -> Waiter.await(pipeline, timeout))) {
      Verification.Report report =
          repair ? verification.repair(wanted) : verification.compare(wanted);
      if (json) {
        Json.print(report);
      } else {
        print(report);
      }
      return report.equal() ? 0 : 1;
    }
  }

  private void print(Verification.Report report) {
    report.tables().forEach(VerifyCommand::print);
    if (!report.jobRunning()) {
      System.out.println(
          "The job is not running."
              + (report.equal()
                  ? ""
                  : " These may be changes that it has yet to write: start it, and verify again."));
    } else if (!repair
        && report.tables().stream().anyMatch(each -> !each.equal() && each.notes().isEmpty())) {
      System.out.println("To mend them, run this again with --repair.");
    }
  }

  private static void print(Verdict verdict) {
    StringJoiner line = new StringJoiner(", ", verdict.table() + ": ", "");
    line.add(verdict.rows() + (verdict.rows() == 1 ? " row" : " rows"));
    verdict.differences().forEach((kind, count) -> line.add(count + " " + kind));
    if (verdict.equal()) {
      line.add("equal");
    }
    addCount(line, verdict.repaired(), "repaired");
    addCount(line, verdict.busy(), "written too often to compare");
    addCount(line, verdict.unchecked(), "more differed, and were too many to check again");
    List<String> lines = new ArrayList<>(List.of(line.toString()));
    for (Verdict.Example example : verdict.examples()) {
      lines.add(
          "  key (%s): %s%s"
              .formatted(
                  String.join(", ", example.key()),
                  example.kind(),
                  example.columns().isEmpty()
                      ? ""
                      : " in " + String.join(", ", example.columns())));
    }
    verdict.notes().forEach(note -> lines.add("  " + note));
    lines.forEach(each -> System.out.println(Printable.line(each)));
  }

  private static void addCount(StringJoiner line, long count, String what) {
    if (count > 0) {
      line.add(count + " " + what);
    }
  }
}
