package io.millrace.job.cli;

import io.millrace.connectors.clickhouse.compact.Compactor;
import io.millrace.connectors.clickhouse.compact.Schedule;
import io.millrace.connectors.clickhouse.server.ClickHouse;
import io.millrace.connectors.clickhouse.server.Ledger;
import io.millrace.connectors.row.type.Names;
import io.millrace.connectors.text.Printable;
import io.millrace.job.pipeline.Pipeline;
import io.millrace.job.text.Amounts;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "compact",
    description = "Merges each cold partition to one part, and drops its tombstones.")
final class CompactCommand implements Callable<Integer> {
  @Mixin final PipelineArgument argument = new PipelineArgument();

  @Parameters(index = "1", arity = "0..1", paramLabel = "TABLE", description = "Only this table.")
  @Nullable String table;

  @Option(
      names = "--cold-after",
      paramLabel = "TIME",
      description =
          "How long a partition must have gone without a write (default: the pipeline's, or 10m).")
  @Nullable Duration coldAfter;

  @Option(names = "--json", description = "Prints the report as JSON.")
  boolean json;

  @Override
  public Integer call() {
    Pipeline pipeline = argument.read();
    List<Compactor.Outcome> outcomes =
        pipeline.clickhouse().ask(clickhouse -> compact(pipeline, clickhouse));
    if (json) {
      Json.print(outcomes);
    } else if (outcomes.isEmpty()) {
      System.out.println("There are no rows to compact.");
    } else {
      outcomes.forEach(CompactCommand::print);
    }
    return outcomes.stream().allMatch(outcome -> outcome.failures().isEmpty()) ? 0 : 1;
  }

  private List<Compactor.Outcome> compact(Pipeline pipeline, ClickHouse clickhouse)
      throws SQLException {
    Schedule schedule = pipeline.compaction();
    Duration cold =
        Objects.requireNonNullElse(
            coldAfter, schedule == null ? Schedule.DEFAULT_COLD_AFTER : schedule.coldAfter());
    Set<String> written = Ledger.read(clickhouse).of(pipeline.name()).keySet();
    if (table != null && !written.contains(table)) {
      throw argument.badCall(
          "The pipeline has not written a table \"%s\". %s"
              .formatted(
                  table, written.isEmpty() ? "Run it first." : Names.suggest(table, written)));
    }
    return new Compactor(clickhouse, pipeline.name(), cold)
        .compact(each -> table == null || table.equals(each));
  }

  private static void print(Compactor.Outcome outcome) {
    System.out.printf(
        "%s: parts %s -> %s, %s -> %s%n",
        Printable.line(outcome.table()),
        outcome.before().parts(),
        outcome.after().parts(),
        Amounts.bytes(outcome.before().bytes()),
        Amounts.bytes(outcome.after().bytes()));
    if (outcome.warm() > 0) {
      System.out.printf(
          "  Partitions that are not cold yet: %s. See --cold-after.%n", outcome.warm());
    }
    Stream.concat(outcome.notes().stream(), outcome.failures().stream())
        .forEach(line -> System.out.println("  " + Printable.line(line)));
  }
}
