package io.millrace.job.status;

import static java.util.stream.Collectors.toMap;

import io.millrace.connectors.clickhouse.server.AlterHistory;
import io.millrace.connectors.clickhouse.server.AlterRow;
import io.millrace.connectors.clickhouse.server.ClickHouse;
import io.millrace.connectors.clickhouse.server.Ledger;
import io.millrace.connectors.clickhouse.server.LedgerRow;
import io.millrace.connectors.clickhouse.server.LetterTable;
import io.millrace.connectors.clickhouse.server.Pulse;
import io.millrace.connectors.clickhouse.server.PulseTable;
import io.millrace.connectors.postgres.catalog.PostgresServer;
import io.millrace.connectors.postgres.catalog.SlotUse;
import io.millrace.connectors.postgres.feed.Selection;
import io.millrace.connectors.postgres.load.LoadMarks;
import io.millrace.connectors.row.Refusal;
import io.millrace.job.pipeline.Pipeline;
import io.millrace.job.streams.completeness.Period;
import io.millrace.job.streams.completeness.PeriodTable;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the servers say of a pipeline at one time. Asking changes nothing.
 *
 * @param now by the clock of the pulses
 * @param pulses those of the last minute in which the job ran, the oldest first
 * @param source null if the pipeline reads no PostgreSQL, or that did not answer
 * @param troubles what else was found wrong
 */
record Facts(
    long now,
    Map<String, LedgerRow> ledger,
    List<Pulse> pulses,
    Map<String, Long> parts,
    Map<String, Long> deadLetters,
    @Nullable Source source,
    List<String> lateStreams,
    List<String> troubles) {

  /** A period turns late when the one after the next begins, and then holds up all later ones. */
  private static final int PERIODS_TO_JUDGE = 3;

  /** What PostgreSQL says. The oldest writer is a process with an open transaction. */
  record Source(
      @Nullable SlotUse slot, @Nullable Integer oldestWriter, List<Selection.Obstacle> obstacles) {}

  static Facts gather(Pipeline pipeline, ClickHouse clickhouse) throws SQLException {
    CompletableFuture<Optional<Source>> asked =
        CompletableFuture.supplyAsync(
            () -> Optional.ofNullable(pipeline.postgres()).map(server -> source(server, pipeline)),
            task -> new Thread(task, "millrace-status").start());
    PulseTable pulses = new PulseTable(clickhouse, pipeline.name());
    List<Pulse> recent = pulses.lastMinute();
    long now = pulses.now();
    Map<String, LedgerRow> ledger = Ledger.read(clickhouse).of(pipeline.name());
    Map<String, Long> parts =
        clickhouse
            .query(
                clickhouse.sql().partCounts(), row -> Map.entry(row.getString(1), row.getLong(2)))
            .stream()
            .collect(toMap(Map.Entry::getKey, Map.Entry::getValue));
    Map<String, Long> letters = new LetterTable(clickhouse, pipeline.name()).counts();
    List<Period> periods =
        pipeline.streams() == null
            ? List.of()
            : new PeriodTable(clickhouse, pipeline.name()).newest(PERIODS_TO_JUDGE);
    List<String> late =
        periods.stream()
            .filter(period -> period.state().equals(Period.LATE))
            .map(Period::stream)
            .distinct()
            .toList();
    List<String> troubles = new ArrayList<>();
    for (AlterRow alter : new AlterHistory(clickhouse, pipeline.name()).list()) {
      if (alter.state() == AlterRow.State.FAILED) {
        troubles.add(
            "The alter %s of %s has failed. See `millrace alter show`, and then retry or cancel it."
                .formatted(alter.id(), alter.table()));
      }
    }
    Source source = null;
    try {
      source = asked.join().orElse(null);
    } catch (CompletionException e) {
      if (!(e.getCause() instanceof Refusal refusal)) {
        throw e;
      }
      troubles.add(refusal.getMessage());
    }
    return new Facts(now, ledger, recent, parts, letters, source, late, troubles);
  }

  private static Source source(PostgresServer server, Pipeline pipeline) {
    Selection selection = pipeline.selection();
    return server.ask(postgres ->
        new Source(
            SlotUse.read(postgres, pipeline.name()).orElse(null),
            postgres.oldestWriter().orElse(null),
            selection.obstacles(selection.resolve(postgres), postgres, pipeline.name())));
  }

  @Nullable SlotUse slot() {
    return source == null ? null : source.slot();
  }

  /** The pulses that the job wrote last, by table. */
  Map<String, Pulse> newest() {
    return pulses.stream()
        .filter(pulse -> pulse.at() == pulses.get(pulses.size() - 1).at())
        .collect(toMap(Pulse::table, pulse -> pulse, (first, second) -> second));
  }

  /** The pulses that say how things stand now, given the lags that are known. */
  List<Pulse> pulsesNow(Collection<String> tables, Map<String, Double> lags, String trouble) {
    SlotUse slot = slot();
    return tables.stream()
        .distinct()
        .sorted()
        .map(table -> {
          LedgerRow row = ledger.getOrDefault(table, LedgerRow.none("", table));
          boolean loading = row.loading();
          return new Pulse(
              now,
              table,
              loading ? null : lags.get(table),
              row.rows(),
              row.positions().getOrDefault(LedgerRow.MOVES, 0L),
              deadLetters.getOrDefault(table, 0L),
              parts.getOrDefault(table, 0L),
              row.floor(),
              loading ? LoadMarks.share(row.floor(), row.positions()) : null,
              slot == null ? 0 : slot.retainedBytes(),
              trouble);
        })
        .toList();
  }

  Facts with(List<Pulse> newer) {
    return new Facts(
        now,
        ledger,
        Stream.concat(pulses.stream(), newer.stream()).toList(),
        parts,
        deadLetters,
        source,
        lateStreams,
        troubles);
  }
}
