package io.millrace.job.resync;

import static java.util.Objects.requireNonNull;

import io.millrace.connectors.clickhouse.server.ClickHouse;
import io.millrace.connectors.clickhouse.server.Ledger;
import io.millrace.connectors.clickhouse.server.LedgerRow;
import io.millrace.connectors.postgres.catalog.PostgresServer;
import io.millrace.connectors.postgres.catalog.Slot;
import io.millrace.connectors.postgres.stream.Requests;
import io.millrace.connectors.row.Refusal;
import io.millrace.connectors.row.Table;
import io.millrace.job.check.Preflight;
import io.millrace.job.hierarchy.HierarchyTables;
import io.millrace.job.pipeline.Pipeline;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** What {@code millrace resync} does for PostgreSQL tables. */
public final class Resync {
  private final Pipeline pipeline;
  private final PostgresServer server;

  public Resync(Pipeline pipeline) {
    PostgresServer postgres = pipeline.postgres();
    if (postgres == null) {
      throw new Refusal(
          "The pipeline "
              + pipeline.name()
              + " reads nothing from PostgreSQL. For a Kafka table, give --accept-gap.");
    }
    this.pipeline = pipeline;
    this.server = postgres;
  }

  /** For each name that can be loaded again, its feeds: a table, a paths table or a hierarchy. */
  public Map<String, List<String>> choices() {
    Map<String, List<String>> choices = new TreeMap<>();
    pipeline.hierarchies().forEach(each -> choices.put(each.nodeIds(), each.allIds()));
    HierarchyTables.pathsTables(pipeline.hierarchies())
        .forEach((ids, table) -> choices.put(table.name(), List.of(ids)));
    server
        .ask(pipeline.selection()::resolve)
        .feeds()
        .forEach(feed -> choices.putIfAbsent(feed.table(), List.of(feed.table())));
    return choices;
  }

  /** Asks the job for a load. A job that is stopped finds the request when it starts. */
  public void table(String name) {
    List<Table> tables = Preflight.check(pipeline).tables();
    pipeline.clickhouse().run(clickhouse -> createIfDropped(clickhouse, tables, name));
    server.run(postgres -> {
      for (String feed : requireNonNull(choices().get(name))) {
        Requests.askForLoad(postgres, pipeline.name(), feed);
      }
    });
  }

  /** The job will not make again a table that was dropped, as it could not fill it alone. */
  private void createIfDropped(ClickHouse clickhouse, List<Table> tables, String name)
      throws SQLException {
    for (Table table : tables) {

      if (table.name().equals(name)
          && !Ledger.read(clickhouse).of(pipeline.name()).isEmpty()
          && !clickhouse.hasTable(name)) {
        clickhouse.execute(clickhouse.sql().createTable(table.definition()));
      }
    }
  }

  /**
   * Drops the slot, and gives the pipeline a new base. The job's next start sees that its position
   * belongs to another base, so it makes a slot and loads every PostgreSQL table.
   */
  public void newSlot() {
    Ledger ledger = Preflight.check(pipeline).ledger();
    if (ledger.of(pipeline.name()).isEmpty()) {
      throw new Refusal(
          "The pipeline "
              + pipeline.name()
              + " has stored nothing yet. Start it without state, and it makes its slot.");
    }
    server.run(postgres -> postgres.dropSlot(Slot.nameFor(pipeline.name())));
    long base = ledger.epochs(pipeline.name()).base() + 1;
    pipeline.clickhouse().run(clickhouse -> rebase(clickhouse, base));
  }

  private void rebase(ClickHouse clickhouse, long base) throws SQLException {
    List<LedgerRow> rows =
        Ledger.read(clickhouse).of(pipeline.name()).values().stream()
            .map(row -> row.rebased(base, Requests::isPosition))
            .toList();
    clickhouse.execute(clickhouse.sql().writeLedger(rows));
  }
}
