package io.millrace.job.cli;

import static java.util.Objects.requireNonNull;

import io.millrace.connectors.clickhouse.server.ClickHouse;
import io.millrace.connectors.clickhouse.server.Failure;
import io.millrace.connectors.clickhouse.server.RequestTable;
import io.millrace.connectors.kafka.feed.KafkaFeed;
import io.millrace.connectors.kafka.server.KafkaEnds;
import io.millrace.job.pipeline.Pipeline;
import java.sql.SQLException;
import java.util.Map;
import java.util.TreeMap;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "resync", description = "Brings a table back in step with its source.")
final class ResyncCommand implements Runnable {
  @Mixin final PipelineArgument argument = new PipelineArgument();

  @Parameters(index = "1", paramLabel = "TABLE", description = "A table of the pipeline.")
  String table = "";

  @Option(
      names = "--accept-gap",
      required = true,
      description = "Records the offsets that Kafka no longer holds, and lets the table go on.")
  boolean acceptGap;

  @Override
  public void run() {
    acceptGap(argument.read());
  }

  private void acceptGap(Pipeline pipeline) {
    KafkaFeed feed = pipeline.kafkaFeed(table);
    Map<String, Long> beginnings = KafkaEnds.beginnings(requireNonNull(pipeline.kafka()), feed);
    if (beginnings.isEmpty()) {
      System.out.printf(
          "Kafka has deleted no record of %s, so there is no gap to accept.%n", table);
      return;
    }
    try (ClickHouse clickhouse = pipeline.clickhouse().connect()) {
      new RequestTable(clickhouse, pipeline.name())
          .add(RequestTable.Kind.ACCEPT_GAP, table, beginnings);
    } catch (SQLException e) {
      throw Failure.of(e).explain(pipeline.clickhouse());
    }
    System.out.printf(
        "When the job next starts, %s goes on without what it has not read of:%n", table);
    new TreeMap<>(beginnings)
        .forEach(
            (partition, offset) -> System.out.printf("  %s before offset %d%n", partition, offset));
  }
}
