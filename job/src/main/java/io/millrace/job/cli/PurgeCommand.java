package io.millrace.job.cli;

import io.millrace.connectors.clickhouse.server.ClickHouse;
import io.millrace.connectors.clickhouse.server.Failure;
import io.millrace.connectors.clickhouse.server.LetterTable;
import io.millrace.job.pipeline.Pipeline;
import java.sql.SQLException;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "purge", description = "Removes dead letters for good.")
final class PurgeCommand implements Runnable {
  @Mixin final LetterOptions options = new LetterOptions();

  @Override
  public void run() {
    Pipeline pipeline = options.argument.read();
    try (ClickHouse clickhouse = pipeline.clickhouse().connect()) {
      LetterTable letters = new LetterTable(clickhouse, pipeline.name());
      long removed = letters.exists() ? letters.purge(options.table) : 0;
      if (options.json) {
        Json.print(Map.of("removed", removed));
      } else {
        System.out.println("Dead letters removed: " + removed);
      }
    } catch (SQLException e) {
      throw Failure.of(e).explain(pipeline.clickhouse());
    }
  }
}
