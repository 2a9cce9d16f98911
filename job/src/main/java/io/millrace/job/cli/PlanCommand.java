package io.millrace.job.cli;

import io.millrace.connectors.text.Printable;
import io.millrace.job.check.Blueprint;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "plan",
    description = "Prints the DDL and the least grants that a pipeline needs. It changes nothing.")
final class PlanCommand implements Runnable {
  @Mixin final PipelineArgument argument = new PipelineArgument();

  @Option(names = "--json", description = "Reports as JSON.")
  boolean json;

  @Override
  public void run() {
    Blueprint plan = Blueprint.of(argument.read());
    if (json) {
      Json.print(plan);
      return;
    }
    print(
        "PostgreSQL, as an administrator. The job makes the slot, and the publication too if its user owns the tables.",
        plan.postgres(),
        "%s;");
    print("ClickHouse, as an administrator.", plan.grants(), "%s;");
    plan.furtherGrants()
        .forEach((purpose, grants) -> print("Only " + purpose + ":", grants, "-- %s;"));
    print(
        "ClickHouse. Millrace runs these itself.",
        plan.clickhouse().stream().map(statement -> statement.replaceAll("\n +", " ")).toList(),
        "%s;");
    print("Kafka, if it has ACLs. NAME is the user in kafka.properties.", plan.kafka(), "-- %s");
  }

  private static void print(String title, List<String> statements, String form) {
    if (!statements.isEmpty()) {
      System.out.println("-- " + title);
      statements.forEach(
          statement -> System.out.println(form.formatted(Printable.line(statement))));
      System.out.println();
    }
  }
}
