package io.millrace.job.check;

import static java.util.Objects.requireNonNull;

import io.millrace.connectors.postgres.catalog.Postgres;
import io.millrace.connectors.postgres.catalog.Slot;
import io.millrace.connectors.postgres.catalog.SourceTable;
import io.millrace.connectors.postgres.catalog.TableName;
import io.millrace.connectors.postgres.feed.Feed;
import io.millrace.connectors.postgres.feed.Plan;
import io.millrace.connectors.postgres.feed.Projection;
import io.millrace.connectors.postgres.feed.Selection;
import io.millrace.connectors.row.Mode;
import io.millrace.connectors.row.Table;
import io.millrace.job.hierarchy.HierarchyTables;
import io.millrace.job.pipeline.Pipeline;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * A pipeline's tables, as far as their sources can fill them.
 *
 * @param tables the ClickHouse tables
 * @param read the PostgreSQL tables that they and the hierarchies read
 */
record Sources(List<Table> tables, List<SourceTable> read) {
  /** Those that need no server to be known. */
  static Sources declared(Pipeline pipeline, Findings findings) {
    List<Table> tables =
        new ArrayList<>(HierarchyTables.pathsTables(pipeline.hierarchies()).values());
    pipeline.kafkaFeeds().forEach(feed -> findings.judge(() -> tables.add(feed.table())));
    return new Sources(tables, new ArrayList<>());
  }

  /** Adds those that PostgreSQL fills. */
  void addFrom(Postgres postgres, Pipeline pipeline, Findings findings) throws SQLException {
    Selection.Resolved resolved = pipeline.selection().resolve(postgres);
    resolved.unfit().values().forEach(findings::add);
    String publication = Slot.nameFor(pipeline.name());
    Map<TableName, SourceTable> found =
        postgres.describe(
            resolved.feeds().stream().map(Feed::source).distinct().toList(), publication);
    for (Feed feed : resolved.feeds()) {
      findings.attempt(() -> {
        // Asking again for one that is missing words the mistake.
        SourceTable source =
            found.containsKey(feed.source())
                ? requireNonNull(found.get(feed.source()))
                : Plan.describe(postgres, List.of(feed), publication).get(0);
        add(feed, source);
      });
    }
  }

  private void add(Feed feed, SourceTable source) {
    if (feed.layout().mode() == Mode.HIERARCHY) {
      HierarchyTables.check(feed, source);
    }
    Table table = new Projection(feed, source).table();
    if (table.mode() != Mode.HIERARCHY) {
      tables.add(table);
    }
    if (!read.contains(source)) {
      read.add(source);
    }
  }
}
