package io.millrace.job.rewind;

import com.google.common.collect.Maps;
import io.millrace.connectors.clickhouse.server.ClickHouse;
import io.millrace.connectors.clickhouse.server.ClickHouseSql;
import io.millrace.connectors.clickhouse.server.Ledger;
import io.millrace.connectors.clickhouse.server.LedgerRow;
import io.millrace.connectors.clickhouse.server.RequestTable;
import io.millrace.connectors.clickhouse.server.Rollback;
import io.millrace.connectors.postgres.catalog.PostgresServer;
import io.millrace.connectors.postgres.catalog.Slot;
import io.millrace.connectors.postgres.stream.Requests;
import io.millrace.connectors.row.Mode;
import io.millrace.connectors.row.Refusal;
import io.millrace.job.pipeline.Pipeline;
import io.millrace.job.streams.catalog.StreamTable;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * Makes ClickHouse and the slot fit an older savepoint, or a start without state. A Kafka table
 * loses what is newer, and reads it again. A PostgreSQL table keeps its rows until the load that
 * the new base brings has swept them.
 *
 * <p>Nothing changes before all refusals are ruled out. From then until the end the ledger fits no
 * state, so no job can start on a rewind that was cut short; running it again completes it.
 */
public final class Rewind {
  /** A job that still runs cannot write over a row of the ledger that is this far ahead. */
  private static final long LEAP = 1_000_000;

  private final Pipeline pipeline;
  private final Savepoint savepoint;
  private final ClickHouse clickhouse;
  private final Rollback rollback;
  private final RequestTable requests;
  private final Obstacles obstacles;

  /** What becomes of a table. */
  public enum Outcome {
    /** Its source's rows are loaded again. */
    LOADED,
    /** Its newer rows are deleted, and read again. */
    CUT,
    /** It has nothing newer. */
    KEPT,
    /** It is gone, or neither the savepoint nor the pipeline file knows it. */
    DISOWNED
  }

  private record Step(LedgerRow now, LedgerRow anchor, Outcome outcome) {
    String table() {
      return now.table();
    }
  }

  private Rewind(Pipeline pipeline, Savepoint savepoint, ClickHouse clickhouse) {
    this.pipeline = pipeline;
    this.savepoint = savepoint;
    this.clickhouse = clickhouse;
    this.rollback = new Rollback(clickhouse, pipeline.name());
    this.requests = new RequestTable(clickhouse, pipeline.name());
    this.obstacles = new Obstacles(pipeline, savepoint, rollback);
  }

  /** Returns what became of each table. The job must be stopped. */
  public static Map<String, Outcome> to(Pipeline pipeline, Savepoint savepoint)
      throws InterruptedException {
    return pipeline
        .clickhouse()
        .ask(clickhouse -> new Rewind(pipeline, savepoint, clickhouse).run());
  }

  private Map<String, Outcome> run() throws SQLException, InterruptedException {
    Map<String, LedgerRow> ledger = new TreeMap<>(Ledger.read(clickhouse).of(pipeline.name()));
    obstacles.checkHistory(ledger, requests.read(RequestTable.Kind.REWIND));
    PostgresServer server = pipeline.postgres();
    Set<String> mirrors =
        server == null ? Set.of() : Set.copyOf(server.ask(pipeline::postgresTables));
    Map<String, List<String>> topics = pipeline.kafkaTopics();
    Set<String> existing = clickhouse.tableNames();
    List<Step> steps = new ArrayList<>();
    for (LedgerRow now : ledger.values()) {
      LedgerRow anchor = savepoint.anchor(now);
      steps.add(new Step(now, anchor, judge(now, anchor, existing, mirrors, topics)));
    }
    if (!Ledger.read(clickhouse).of(pipeline.name()).equals(ledger)) {
      throw new Refusal("The job of " + pipeline.name() + " is running. Stop it first.");
    }
    if (server != null) {
      server.run(postgres -> postgres.dropSlot(Slot.nameFor(pipeline.name())));
    }
    if (!steps.isEmpty()) {
      carryOut(steps);
    }
    return steps.stream()
        .collect(Collectors.toMap(Step::table, Step::outcome, (one, other) -> one, TreeMap::new));
  }

  private Outcome judge(
      LedgerRow now,
      LedgerRow anchor,
      Set<String> existing,
      Set<String> mirrors,
      Map<String, List<String>> topics)
      throws SQLException {
    String name = now.table();
    boolean known = savepoint.logs().containsKey(name);
    boolean exists = existing.contains(name);
    if (!known && !exists) {
      return Outcome.DISOWNED;
    }
    if (mirrors.contains(name)) {
      return Outcome.LOADED;
    }
    boolean hasNewer = exists && rollback.newestAfter(name, anchor.epoch()).isPresent();
    if (ClickHouseSql.isShared(name)) {
      return hasNewer ? Outcome.CUT : Outcome.KEPT;
    }
    List<String> read = topics.get(name);
    if (read != null) {
      // Records that all became dead letters must be there to read again too.
      if (exists
          && (hasNewer
              || !anchor.hasReached(
                  Maps.filterKeys(now.positions(), each -> !Requests.isPosition(each))))) {
        obstacles.checkRemoval(now, anchor, read);
      }
      return hasNewer ? Outcome.CUT : Outcome.KEPT;
    }
    if (known
        && hasNewer
        && savepoint.table(name).filter(table -> table.mode() == Mode.MIRROR).isEmpty()) {
      throw new Refusal(
          "The savepoint has the table \"%s\", and the pipeline file does not. Put it back for the rewind, or drop it in ClickHouse."
              .formatted(name));
    }
    return known ? Outcome.KEPT : Outcome.DISOWNED;
  }

  private void carryOut(List<Step> steps) throws SQLException, InterruptedException {
    long base = 1 + steps.stream().mapToLong(step -> step.now().base()).max().orElseThrow();
    UUID nobodys = UUID.randomUUID();
    write(steps, step -> step.now().at(step.now().sequence() + LEAP, nobodys, base));
    StreamTable streams = new StreamTable(clickhouse, pipeline.name());
    streams.forgetCanaries();
    rollback.awaitInserts(steps.stream().map(Step::table).toList());
    long newBase = Math.max(base, newestEpoch(steps));
    write(steps, step -> step.now().at(step.now().sequence() + LEAP + 1, nobodys, newBase));
    for (Step step : steps) {
      requests.add(
          RequestTable.Kind.REWIND,
          step.table(),
          Map.of(Long.toString(newBase), step.anchor().epoch()));
    }
    for (Step step : steps) {
      if (step.outcome() == Outcome.CUT) {
        rollback.deleteAfter(step.table(), step.anchor().epoch());
      }
    }
    List<String> disowned =
        steps.stream().filter(step -> step.outcome() == Outcome.DISOWNED).map(Step::table).toList();
    streams.retire(disowned);
    rollback.disown(disowned);
    write(
        steps.stream().filter(step -> step.outcome() != Outcome.DISOWNED).toList(),
        step ->
            step.anchor()
                .at(step.now().sequence() + LEAP + 1, step.anchor().batch(), newBase)
                .rebased(newBase, Requests::isPosition));
  }

  /** A batch that the ledger does not show may have been stored in part. */
  private long newestEpoch(List<Step> steps) throws SQLException {
    long newest = steps.stream().mapToLong(step -> step.now().epoch()).max().orElseThrow();

    Set<String> tables = clickhouse.tableNames();
    for (Step step : steps) {
      if (tables.contains(step.table())) {
        newest = rollback.newestAfter(step.table(), newest).orElse(newest);
      }
    }
    return newest;
  }

  private void write(List<Step> steps, Function<Step, LedgerRow> row) throws SQLException {
    if (!steps.isEmpty()) {
      clickhouse.executeLong(
          clickhouse.sql().writeLedger(steps.stream().map(row).toList()), Map.of());
    }
  }
}
