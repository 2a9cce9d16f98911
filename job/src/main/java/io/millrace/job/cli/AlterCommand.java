package io.millrace.job.cli;

import io.millrace.connectors.clickhouse.server.AlterRow;
import io.millrace.connectors.clickhouse.server.ClickHouseServer;
import io.millrace.connectors.clickhouse.server.Failure;
import io.millrace.connectors.row.Refusal;
import io.millrace.job.alter.Alter;
import io.millrace.job.alter.Alters;
import io.millrace.job.pipeline.Pipeline;
import java.sql.SQLException;
import java.time.Duration;
import java.util.function.Consumer;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "alter",
    description = "Stages a change to a table's rows, shows it, and commits or cancels it.")
final class AlterCommand {
  private static final int MOST_WORKERS = 8;
  private static final int SAMPLE_ROWS = 5;
  private static final String ID = "The alter's id.";

  /** What every subcommand takes. */
  static final class Common {
    @Mixin final PipelineArgument argument = new PipelineArgument();

    @Option(names = "--json", description = "Prints the report as JSON.")
    boolean json;

    @Option(
        names = "--workers",
        paramLabel = "N",
        description = "How many partitions staging rewrites at once (default: ${DEFAULT-VALUE}).")
    int workers = Alters.DEFAULT_WORKERS;

    <T> void report(Work<T> work, Consumer<T> printer) throws InterruptedException {
      if (workers < 1 || workers > MOST_WORKERS) {
        throw argument.badCall("--workers must be from 1 to " + MOST_WORKERS + ".");
      }
      Pipeline pipeline = argument.read();
      String user = System.getProperty("user.name", "");
      ClickHouseServer server = pipeline.clickhouse();
      T report =
          server.ask(clickhouse ->
              work.on(new Alters(pipeline, clickhouse, user, workers, System.err::println)));
      if (json) {
        Json.print(report);
      } else {
        printer.accept(report);
      }
    }
  }

  interface Work<T> {
    T on(Alters alters) throws SQLException, InterruptedException;
  }

  @Command(description = "Stages an UPDATE, a DELETE or a DROP COLUMN, and prints its id.")
  void submit(
      @Mixin Common common,
      @Parameters(index = "1", paramLabel = "SQL", description = "ALTER TABLE ...") String sql)
      throws InterruptedException {
    common.report(
        alters -> {
          Alter alter = alters.submit(sql);
          System.err.println("Staging the alter " + alter.row().id() + ".");
          return staged(alter);
        },
        row -> System.out.println(row.id()));
  }

  @Command(description = "Goes on with a staging that failed or was killed.")
  void retry(
      @Mixin Common common, @Parameters(index = "1", paramLabel = "ID", description = ID) String id)
      throws InterruptedException {
    common.report(alters -> staged(alters.find(id)), AlterReports::printState);
  }

  private static AlterRow staged(Alter alter) throws SQLException, InterruptedException {
    try {
      alter.stage();
      return alter.row();
    } catch (SQLException e) {
      Failure failure = Failure.of(e);
      if (failure.code() == 0 || failure.isNotGranted()) {
        throw e;
      }
      throw new Refusal(
          "ClickHouse could not stage the alter %s: %s. The table is unchanged. Run `millrace alter retry` or `cancel`."
              .formatted(alter.row().id(), failure.reason()));
    }
  }

  @Command(description = "Shows the history of alters.")
  void list(@Mixin Common common) throws InterruptedException {
    common.report(Alters::list, AlterReports::printList);
  }

  @Command(description = "Shows an alter and its tasks.")
  void show(
      @Mixin Common common, @Parameters(index = "1", paramLabel = "ID", description = ID) String id)
      throws InterruptedException {
    common.report(alters -> alters.find(id).details(), AlterReports::printDetails);
  }

  @Command(description = "Shows what a staged alter changes, and names a table with the result.")
  void preview(
      @Mixin Common common, @Parameters(index = "1", paramLabel = "ID", description = ID) String id)
      throws InterruptedException {
    common.report(alters -> alters.find(id).preview(SAMPLE_ROWS), AlterReports::printPreview);
  }

  @Command(description = "Makes an alter live, all at once.")
  void commit(
      @Mixin Common common, @Parameters(index = "1", paramLabel = "ID", description = ID) String id)
      throws InterruptedException {
    common.report(
        alters -> {
          Alter alter = alters.find(id);
          Long held = alter.commit().map(Duration::toMillis).orElse(null);
          return new AlterReports.Committed(
              alter.row(), held, alters.warnings(alter.row().table()));
        },
        AlterReports::printCommitted);
  }

  @Command(description = "Gives up an alter, and removes what it staged.")
  void cancel(
      @Mixin Common common, @Parameters(index = "1", paramLabel = "ID", description = ID) String id)
      throws InterruptedException {
    common.report(
        alters -> {
          Alter alter = alters.find(id);
          alter.cancel();
          return alter.row();
        },
        AlterReports::printState);
  }
}
