package io.millrace.connectors.clickhouse.commit;

import com.google.common.collect.Lists;
import io.millrace.connectors.clickhouse.schema.Schema;
import io.millrace.connectors.clickhouse.server.ClickHouse;
import io.millrace.connectors.clickhouse.server.ClickHouseSql;
import io.millrace.connectors.clickhouse.server.Fence;
import io.millrace.connectors.clickhouse.server.Ledger;
import io.millrace.connectors.clickhouse.server.LedgerRow;
import io.millrace.connectors.clickhouse.server.StoredTable;
import io.millrace.connectors.clickhouse.server.WorkTables;
import io.millrace.connectors.row.Column;
import io.millrace.connectors.row.Element;
import io.millrace.connectors.row.Refusal;
import io.millrace.connectors.row.Table;
import io.millrace.connectors.row.TableDefinition;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;

/** Applies one commit: the schema, the rows, the moves, the sweep. Every step can run twice. */
final class Steps {
  private static final int MOVES_PER_STATEMENT = 10_000;

  /** A stale row can hide behind the same key's row in another partition. */
  private static final Map<String, String> REWRITE =
      Map.of(
          "do_not_merge_across_partitions_select_final", "1",
          "optimize_move_to_prewhere_if_final", "0",
          "use_skip_indexes_if_final", "0",
          "max_partitions_per_insert_block", "0",
          "max_execution_time", "0",
          "max_query_size", "1000000000",
          "insert_deduplicate", "0",
          "max_insert_threads", "1");

  private final ClickHouse clickhouse;
  private final Set<String> found = ConcurrentHashMap.newKeySet();
  private final Map<String, Table> fitted = new ConcurrentHashMap<>();

  Steps(ClickHouse clickhouse) {
    this.clickhouse = clickhouse;
  }

  /** Applies a commit. It is {@code uncertain} if any part of it may have been applied before. */
  void apply(Commit commit) throws SQLException, InterruptedException {
    for (Commit attempt = commit; ; attempt = commit.asUncertain()) {
      try {
        applyOnce(attempt);
        return;
      } catch (SQLException e) {
        if (!Fence.stopped(e) && !removeForeignMark(e, commit.before())) {
          throw e;
        }
      }
    }
  }

  /**
   * An alter's mark keeps out the versions that the ledger had then. If it stops a batch that the
   * ledger still lacks, the table was emptied and has passed to a pipeline that counts anew.
   */
  private boolean removeForeignMark(SQLException failure, LedgerRow before) throws SQLException {
    if (!WorkTables.markStopped(failure)) {
      return false;
    }
    LedgerRow now = Ledger.read(clickhouse).of(before.pipeline()).get(before.table());
    return (now == null || now.batch().equals(before.batch()))
        && new WorkTables(clickhouse).unmark(before.table());
  }

  private void applyOnce(Commit commit) throws SQLException, InterruptedException {
    Table table = commit.table();
    if (table == null || !hasTarget(table, commit)) {
      return;
    }
    if (commit.uncertain()) {
      // An alter may be replacing the table, or have dropped a column that these blocks name.
      new Fence(clickhouse, table.name()).awaitOpen();
      fitted.remove(table.name());
    }
    fit(table, commit);
    new Inserts(clickhouse, commit).run();
    if (table.path() != null) {
      move(table.definition(), commit);
    }
    long floor = commit.sweepBelow();
    if (floor > 0 && clickhouse.number(clickhouse.sql().anyBelow(table.name(), floor)) > 0) {
      // A sweep writes old versions, which an alter would not bring over. So the ledger knows
      // first.
      if (!commit.before().loading()) {
        clickhouse.execute(clickhouse.sql().writeLedger(List.of(commit.before().withLoad(floor))));
      }
      clickhouse.executeLong(clickhouse.sql().sweep(table.name(), floor), REWRITE);
    }
  }

  /**
   * Whether the table exists or may be made. One that the user dropped is made again only by a
   * load. What an earlier run still held for it goes with it, as do moves.
   */
  private boolean hasTarget(Table table, Commit commit) throws SQLException {
    if (found.contains(table.name())
        || commit.before().sequence() == 0
        || commit.floor() > commit.before().floor()
        || ClickHouseSql.isShared(table.name())
        || clickhouse.hasTable(table.name())) {
      found.add(table.name());
      return true;
    }
    if (commit.uncertain()
        || commit.all(Element.class).stream().allMatch(Element.Moves.class::isInstance)) {
      return false;
    }
    throw new Refusal(
        "The table \"%s\" was dropped in ClickHouse, and new changes alone would not fill it. Give it another name in the pipeline file or, if it comes from PostgreSQL, run `millrace resync` for it."
            .formatted(table.name()));
  }

  private void fit(Table table, Commit commit) throws SQLException, InterruptedException {
    for (Element element : commit.all(Element.class)) {
      if (element instanceof Element.Floor floor) {
        fit(floor.table(), List.of(), commit);
      } else if (element instanceof Element.Alter alter) {
        fit(alter.table(), alter.initials(), commit);
      }
    }
    if (!commit.all(Element.Block.class).isEmpty()) {
      fit(table, List.of(), commit);
    }
    if (commit.uncertain()) {
      restoreColumns(table, commit);
    }
  }

  /** Blocks of an earlier definition need their columns, even one that an alter has dropped. */
  private void restoreColumns(Table table, Commit commit) throws SQLException {
    List<Column> retired =
        commit.all(Element.Block.class).stream()
            .flatMap(block -> block.table().rowColumns().stream())
            .distinct()
            .filter(column -> table.indexOf(column.name()) < 0)
            .toList();
    for (Column column : retired) {
      Element.Initial none = new Element.Initial(column.name(), null, null);
      clickhouse.executeLong(
          clickhouse.sql().addColumn(table.name(), column, none, Column.DELETED), Map.of());
    }
  }

  /** A fence does not stop a change of schema, so one that went to a replaced table is repeated. */
  private void fit(Table table, List<Element.Initial> initials, Commit commit)
      throws SQLException, InterruptedException {
    if (table.equals(fitted.get(table.name()))) {
      return;
    }
    Fence fence = new Fence(clickhouse, table.name());
    Schema schema = new Schema(clickhouse, table.definition());
    if (commit.before().sequence() == 0 && !commit.uncertain() && schema.hasRows()) {
      // A table that is found while the job runs has had no check.
      schema.checkOwner(Ledger.read(clickhouse), commit.before().pipeline());
    }
    List<String> statements = schema.statements(initials);
    while (!statements.isEmpty()) {
      Optional<String> changed =
          schema.exists() ? fence.awaitOpen().map(StoredTable::uuid) : Optional.empty();
      for (String statement : statements) {
        clickhouse.executeLong(statement, Map.of());
      }
      if (changed.isEmpty() || changed.equals(fence.awaitOpen().map(StoredTable::uuid))) {
        break;
      }
      schema = new Schema(clickhouse, table.definition());
      statements = schema.statements(initials);
    }
    fitted.put(table.name(), table);
  }

  /** Epoch by epoch. Within one, the moves of every subtask of the join go together. */
  private void move(TableDefinition table, Commit commit) throws SQLException {
    Map<Long, Map<String, List<Element.Move>>> byVersion = new TreeMap<>();
    for (Element.Moves moves : commit.all(Element.Moves.class)) {
      byVersion
          .computeIfAbsent(moves.version(), version -> new TreeMap<>())
          .computeIfAbsent(moves.ids(), ids -> new ArrayList<>())
          .addAll(moves.moves());
    }
    Map<String, String> inOrder = new HashMap<>(REWRITE);
    inOrder.put("max_threads", "1");
    for (var epoch : byVersion.entrySet()) {
      for (var ids : epoch.getValue().entrySet()) {
        for (List<Element.Move> some : Lists.partition(ids.getValue(), MOVES_PER_STATEMENT)) {
          Element.Moves moves = new Element.Moves(table.name(), ids.getKey(), epoch.getKey(), some);
          for (String statement : clickhouse.sql().move(table, moves, commit.floor())) {
            clickhouse.executeLong(statement, inOrder);
          }
        }
      }
    }
  }
}
