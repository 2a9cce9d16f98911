package io.millrace.job.cli;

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
    long removed =
        pipeline
            .clickhouse()
            .ask(clickhouse -> purge(new LetterTable(clickhouse, pipeline.name())));
    if (options.json) {
      Json.print(Map.of("removed", removed));
    } else {
      System.out.println("Dead letters removed: " + removed);
    }
  }

  private long purge(LetterTable letters) throws SQLException {
    return letters.exists() ? letters.purge(options.table) : 0;
  }
}
