package io.millrace.job.cli;

import io.millrace.connectors.clickhouse.server.ClickHouse;
import io.millrace.connectors.clickhouse.server.LetterTable;
import io.millrace.connectors.clickhouse.server.RequestTable;
import io.millrace.connectors.row.DeadLetters;
import io.millrace.connectors.text.Printable;
import io.millrace.job.pipeline.Pipeline;
import io.millrace.job.replay.Replay;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "replay",
    description = {
      "Has the running job decode the dead letters of Kafka tables again.",
      "Those that it now takes are removed. The others stay."
    })
final class ReplayCommand implements Callable<Integer> {
  @Mixin final LetterOptions options = new LetterOptions();

  @Option(
      names = "--limit",
      paramLabel = "N",
      converter = PositiveCount.class,
      description = "Only the oldest N letters of each table.")
  long limit = Long.MAX_VALUE;

  @Option(
      names = "--timeout",
      paramLabel = "TIME",
      description = "How long to wait for the job (default: 5m).")
  Duration timeout = Duration.ofMinutes(5);

  /** What became of one table's letters. */
  record Outcome(String table, long taken, long staying) {}

  @Override
  public Integer call() throws InterruptedException {
    Pipeline pipeline = options.argument.read();
    Set<String> tables =
        (options.table == null
                ? pipeline.kafkaTopics()
                : Map.of(options.table, pipeline.topicsOf(options.table)))
            .keySet();
    report(pipeline.clickhouse().ask(clickhouse -> replayAll(pipeline, clickhouse, tables)));
    return 0;
  }

  private List<Outcome> replayAll(Pipeline pipeline, ClickHouse clickhouse, Set<String> tables)
      throws SQLException, InterruptedException {
    List<Outcome> outcomes = new ArrayList<>();
    if (new LetterTable(clickhouse, pipeline.name()).exists()) {
      for (String table : tables) {
        replay(pipeline, clickhouse, table).ifPresent(outcomes::add);
      }
    }
    return outcomes;
  }

  private Optional<Outcome> replay(Pipeline pipeline, ClickHouse clickhouse, String table)
      throws SQLException, InterruptedException {
    LetterTable letters = new LetterTable(clickhouse, pipeline.name());
    long replayed = LetterOptions.replayed(pipeline, clickhouse).getOrDefault(table, 0L);
    // An earlier command may have ended before the job answered it.
    letters.removeUpTo(table, replayed);
    LetterTable.Span span = letters.oldest(table, replayed, limit);
    if (span.count() == 0) {
      return Optional.empty();
    }
    Map<String, Long> position = Map.of(Replay.position(table), span.last());
    new RequestTable(clickhouse, pipeline.name()).add(RequestTable.Kind.REPLAY, table, position);
    Waiter.await(pipeline, Map.of(table, position, DeadLetters.NAME, position), timeout);
    long staying = letters.returned(table, replayed, span.last());
    letters.removeUpTo(table, span.last());
    return Optional.of(new Outcome(table, span.count() - staying, staying));
  }

  private void report(List<Outcome> outcomes) {
    if (options.json) {
      Json.print(outcomes);
    } else if (outcomes.isEmpty()) {
      System.out.println("There are no dead letters to replay.");
    } else {
      outcomes.forEach(it ->
          System.out.printf(
              "%s: %d taken, %d still dead.%n",
              Printable.line(it.table()), it.taken(), it.staying()));
    }
  }
}
