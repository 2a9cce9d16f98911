package io.millrace.job.cli;

import io.millrace.connectors.postgres.catalog.Postgres;
import io.millrace.connectors.postgres.catalog.PostgresServer;
import io.millrace.connectors.postgres.catalog.Retirement;
import io.millrace.connectors.postgres.catalog.Slot;
import io.millrace.connectors.postgres.catalog.SlotUse;
import io.millrace.job.pipeline.Pipeline;
import io.millrace.job.text.Amounts;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "retire",
    description = {
      "Drops a stopped pipeline's replication slot and publication.",
      "A slot that nobody reads fills PostgreSQL's disk. The tables in ClickHouse stay."
    })
final class RetireCommand implements Callable<Integer> {
  @Mixin final PipelineArgument argument = new PipelineArgument();

  @Option(names = "--yes", description = "Does it. Without this, it only says what it would drop.")
  boolean yes;

  @Override
  public Integer call() {
    Pipeline pipeline = argument.read();
    PostgresServer server = pipeline.postgres();
    if (server == null) {
      System.out.println(
          "The pipeline reads no PostgreSQL table, so it has nothing to drop. Kafka forgets its consumer groups by itself.");
      return 0;
    }
    return server.ask(postgres -> retire(postgres, pipeline.name()));
  }

  private int retire(Postgres postgres, String pipeline) throws SQLException {
    Retirement retirement = new Retirement(postgres, pipeline);
    List<String> left = new ArrayList<>();
    SlotUse.read(postgres, pipeline)
        .ifPresent(slot ->
            left.add(
                "the slot %s (%s of WAL)"
                    .formatted(slot.name(), Amounts.bytes(slot.retainedBytes()))));
    if (retirement.hasPublication()) {
      left.add("the publication " + Slot.nameFor(pipeline));
    }
    if (left.isEmpty()) {
      System.out.printf(
          "PostgreSQL has no slot and no publication of the pipeline %s.%n", pipeline);
      return 0;
    }
    if (!yes) {
      System.out.printf(
          "This would drop %s. To run the pipeline after that, every table must be loaded again. Give --yes to do it.%n",
          String.join(" and ", left));
      return 1;
    }
    retirement.carryOut();
    System.out.printf(
        "Dropped %s. The tables in ClickHouse stay, and the job's state can be deleted.%n",
        String.join(" and ", left));
    return 0;
  }
}
