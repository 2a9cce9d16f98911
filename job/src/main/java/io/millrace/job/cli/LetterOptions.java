package io.millrace.job.cli;

import io.millrace.connectors.clickhouse.server.ClickHouse;
import io.millrace.connectors.clickhouse.server.Ledger;
import io.millrace.connectors.clickhouse.server.LedgerRow;
import io.millrace.connectors.row.DeadLetters;
import io.millrace.job.pipeline.Pipeline;
import io.millrace.job.replay.Replay;
import java.sql.SQLException;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** What the commands on dead letters have in common. */
final class LetterOptions {
  @Mixin final PipelineArgument argument = new PipelineArgument();

  @Option(names = "--table", paramLabel = "TABLE", description = "Only this table's letters.")
  @Nullable String table;

  @Option(names = "--json", description = "Reports as JSON.")
  boolean json;

  /** For each Kafka table, the version up to which the ledger shows its letters as replayed. */
  static Map<String, Long> replayed(Pipeline pipeline, ClickHouse clickhouse) throws SQLException {
    Map<String, Long> positions =
        Ledger.read(clickhouse)
            .of(pipeline.name())
            .getOrDefault(DeadLetters.NAME, LedgerRow.none(pipeline.name(), DeadLetters.NAME))
            .positions();
    return Replay.reached(positions);
  }
}
