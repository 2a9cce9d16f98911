package io.millrace.job.cli;

import static java.util.Objects.requireNonNull;

import io.millrace.connectors.clickhouse.server.RequestTable;
import io.millrace.connectors.kafka.server.KafkaEnds;
import io.millrace.connectors.row.type.Names;
import io.millrace.job.pipeline.Pipeline;
import io.millrace.job.resync.Resync;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "resync", description = "Brings a table back in step with its source.")
final class ResyncCommand implements Runnable {
  @Mixin final PipelineArgument argument = new PipelineArgument();

  @Parameters(
      index = "1",
      arity = "0..1",
      paramLabel = "TABLE",
      description = "The table to load again. Its old rows stay readable.")
  String table = "";

  @Option(
      names = "--accept-gap",
      description = "Records the offsets that Kafka no longer holds, and lets the table go on.")
  boolean acceptGap;

  @Option(
      names = "--new-slot",
      description =
          "With the job stopped: has its next start make a new slot and load every PostgreSQL table.")
  boolean newSlot;

  @Override
  public void run() {
    if (newSlot != table.isEmpty() || (newSlot && acceptGap)) {
      throw argument.badCall("Give a TABLE, or else --new-slot alone.");
    }
    Pipeline pipeline = argument.read();
    if (acceptGap) {
      acceptGap(pipeline);
    } else if (newSlot) {
      new Resync(pipeline).newSlot();
      System.out.println(
          "Start the job from its newest checkpoint or savepoint. It makes a new slot, and loads every PostgreSQL table.");
    } else {
      load(new Resync(pipeline));
    }
  }

  private void load(Resync resync) {
    Set<String> choices = resync.choices().keySet();
    if (!choices.contains(table)) {
      throw argument.badCall(
          "The pipeline has no PostgreSQL table \"%s\". %s"
              .formatted(table, Names.suggest(table, choices)));
    }
    resync.table(table);
    System.out.printf("The job will load %s again. `millrace wait` returns when it has.%n", table);
  }

  private void acceptGap(Pipeline pipeline) {
    List<String> topics = pipeline.topicsOf(table);
    Map<String, Long> beginnings = KafkaEnds.beginnings(requireNonNull(pipeline.kafka()), topics);
    if (beginnings.isEmpty()) {
      System.out.printf(
          "Kafka has deleted no record of %s, so there is no gap to accept.%n", table);
      return;
    }
    pipeline
        .clickhouse()
        .run(clickhouse ->
            new RequestTable(clickhouse, pipeline.name())
                .add(RequestTable.Kind.ACCEPT_GAP, table, beginnings));
    System.out.printf(
        "When the job next starts, %s goes on without what it has not read of:%n", table);
    new TreeMap<>(beginnings)
        .forEach(
            (partition, offset) -> System.out.printf("  %s before offset %d%n", partition, offset));
  }
}
