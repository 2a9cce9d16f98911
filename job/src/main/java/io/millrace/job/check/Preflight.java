package io.millrace.job.check;

import io.millrace.connectors.clickhouse.schema.Schema;
import io.millrace.connectors.clickhouse.server.ClickHouse;
import io.millrace.connectors.clickhouse.server.ClickHouseServer;
import io.millrace.connectors.clickhouse.server.ClickHouseSql;
import io.millrace.connectors.clickhouse.server.Failure;
import io.millrace.connectors.clickhouse.server.Ledger;
import io.millrace.connectors.clickhouse.server.RequestTable;
import io.millrace.connectors.kafka.server.KafkaCheck;
import io.millrace.connectors.kafka.server.KafkaServer;
import io.millrace.connectors.postgres.catalog.Postgres;
import io.millrace.connectors.postgres.catalog.PostgresCheck;
import io.millrace.connectors.postgres.catalog.PostgresServer;
import io.millrace.connectors.postgres.catalog.Slot;
import io.millrace.connectors.postgres.catalog.SourceTable;
import io.millrace.connectors.postgres.feed.Feed;
import io.millrace.connectors.postgres.feed.Plan;
import io.millrace.connectors.postgres.feed.Projection;
import io.millrace.connectors.postgres.feed.Selection;
import io.millrace.connectors.row.BadSetting;
import io.millrace.connectors.row.DeadLetters;
import io.millrace.connectors.row.Mode;
import io.millrace.connectors.row.Refusal;
import io.millrace.connectors.row.Table;
import io.millrace.job.hierarchy.HierarchyTables;
import io.millrace.job.pipeline.Pipeline;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Compares a pipeline with its servers, and changes nothing.
 *
 * @param tables the ClickHouse tables that it fills
 * @param acceptedGaps for each Kafka table, the offsets before which a loss was accepted
 * @param notes what works, but may not be what the user wants
 */
public record Preflight(
    List<Table> tables,
    Ledger ledger,
    Map<String, Map<String, Long>> acceptedGaps,
    List<String> notes) {
  /** Throws a {@link Refusal} for the first thing that is wrong. */
  public static Preflight check(Pipeline pipeline) {
    try {
      List<Table> tables =
          new ArrayList<>(HierarchyTables.pathsTables(pipeline.hierarchies()).values());
      pipeline.kafkaFeeds().forEach(feed -> tables.add(feed.table()));
      PostgresServer postgres = pipeline.postgres();
      if (postgres != null) {
        tables.addAll(checkPostgres(pipeline, postgres));
      }
      List<String> notes = new ArrayList<>(notes(tables));
      KafkaServer kafka = pipeline.kafka();
      if (kafka != null) {
        notes.addAll(KafkaCheck.run(kafka, pipeline.kafkaFeeds()));
      }
      return checkClickHouse(pipeline, tables, notes);
    } catch (BadSetting e) {
      throw pipeline.locate(e);
    }
  }

  private static List<Table> checkPostgres(Pipeline pipeline, PostgresServer server) {
    try (Postgres postgres = server.connect()) {
      PostgresCheck check = new PostgresCheck(server, postgres, pipeline.name());
      check.checkServer();
      Selection.Resolved resolved = pipeline.selection().resolve(postgres);
      if (!resolved.unfit().isEmpty()) {
        throw resolved.unfit().values().iterator().next();
      }
      List<Feed> feeds = resolved.feeds();
      List<SourceTable> sources = Plan.describe(postgres, feeds, Slot.nameFor(pipeline.name()));
      List<Table> tables = new ArrayList<>();
      for (SourceTable source : sources) {
        feeds.stream()
            .filter(
                feed ->
                    feed.layout().mode() == Mode.HIERARCHY && feed.source().equals(source.name()))
            .forEach(feed -> HierarchyTables.check(feed, source));
        Plan.of(source, feeds).projections().stream()
            .map(Projection::table)
            .filter(table -> table.mode() != Mode.HIERARCHY)
            .forEach(tables::add);
      }
      check.checkRights(sources);
      return tables;
    } catch (SQLException e) {
      throw PostgresCheck.explain(server, e);
    }
  }

  private static Preflight checkClickHouse(
      Pipeline pipeline, List<Table> tables, List<String> notes) {
    ClickHouseServer server = pipeline.clickhouse();
    if (server.cluster() != null) {
      throw new Refusal(
          "Millrace does not write to replicated tables yet. Remove clickhouse.cluster to write to the one server.");
    }
    try (ClickHouse clickhouse = server.connect()) {
      Ledger ledger = Ledger.read(clickhouse);
      for (Table table : tables) {
        Schema schema = new Schema(clickhouse, table.definition());
        if (!schema.statements().isEmpty()) {
          schema.rehearse();
        }
        schema.checkOwner(ledger, pipeline.name());
      }
      if (pipeline.kafka() == null) {
        return new Preflight(tables, ledger, Map.of(), notes);
      }
      new Schema(clickhouse, DeadLetters.TABLE.definition()).statements();
      RequestTable requests = new RequestTable(clickhouse, pipeline.name());
      return new Preflight(tables, ledger, requests.read(RequestTable.Kind.ACCEPT_GAP), notes);
    } catch (SQLException e) {
      throw Failure.of(e).explain(server);
    }
  }

  private static List<String> notes(List<Table> tables) {
    return tables.stream()
        .filter(table -> table.path() != null && !ClickHouseSql.isSortedByPath(table.definition()))
        .map(
            table ->
                "table \"%s\" is not sorted by its path first, so moving a large owner scans it."
                    .formatted(table.name()))
        .toList();
  }
}
