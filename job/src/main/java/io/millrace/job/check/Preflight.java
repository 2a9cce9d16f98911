package io.millrace.job.check;

import io.millrace.connectors.clickhouse.schema.Schema;
import io.millrace.connectors.clickhouse.server.ClickHouse;
import io.millrace.connectors.clickhouse.server.ClickHouseGrants;
import io.millrace.connectors.clickhouse.server.ClickHouseServer;
import io.millrace.connectors.clickhouse.server.ClickHouseSql;
import io.millrace.connectors.clickhouse.server.ClusterCheck;
import io.millrace.connectors.clickhouse.server.Failure;
import io.millrace.connectors.clickhouse.server.Ledger;
import io.millrace.connectors.clickhouse.server.RequestTable;
import io.millrace.connectors.clickhouse.server.Views;
import io.millrace.connectors.kafka.server.KafkaCheck;
import io.millrace.connectors.kafka.server.KafkaRights;
import io.millrace.connectors.kafka.server.KafkaServer;
import io.millrace.connectors.postgres.catalog.PostgresCheck;
import io.millrace.connectors.postgres.catalog.PostgresServer;
import io.millrace.connectors.row.DeadLetters;
import io.millrace.connectors.row.Refusal;
import io.millrace.connectors.row.Table;
import io.millrace.job.pipeline.Pipeline;
import io.millrace.job.streams.catalog.StreamSettings;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;

/**
 * Compares a pipeline with all its servers, and changes nothing.
 *
 * @param tables the ClickHouse tables that it fills
 * @param acceptedGaps for each Kafka table, the offsets before which a loss was accepted
 * @param notes what works, but may not be what the user wants
 * @param problems all that keeps it from running, each with its remedy
 */
public record Preflight(
    List<Table> tables,
    Ledger ledger,
    Map<String, Map<String, Long>> acceptedGaps,
    List<String> notes,
    List<Refusal> problems) {

  /** Throws one {@link Refusal} with all that is wrong. */
  public static Preflight check(Pipeline pipeline) {
    Preflight preflight = survey(pipeline);
    if (!preflight.problems().stream().allMatch(StreamCheck.Tolerable.class::isInstance)) {
      throw Problems.of(preflight.problems());
    }
    return preflight;
  }

  /** The same, but what is wrong is returned. The rest then holds just what could be found out. */
  public static Preflight survey(Pipeline pipeline) {
    Findings findings = new Findings(pipeline);
    Sources sources = Sources.declared(pipeline, findings);
    PostgresServer postgres = pipeline.postgres();
    if (postgres != null) {
      findings.judge(() -> checkPostgres(pipeline, postgres, sources, findings));
    }
    KafkaServer kafka = pipeline.kafka();
    if (kafka != null) {
      findings.judge(
          () -> {
            KafkaCheck.run(kafka, pipeline.kafkaFeeds()).forEach(findings::note);
            new KafkaRights(kafka).check(Blueprint.topics(pipeline));
          });
    }
    List<Table> tables = sources.tables();
    tables.stream()
        .filter(table -> table.path() != null && !ClickHouseSql.isSortedByPath(table.definition()))
        .forEach(
            table ->
                findings.note(
                    "table \"%s\" is not sorted by its path first, so moving a large owner scans it."
                        .formatted(table.name())));
    Ledger ledger = new Ledger(List.of());
    Map<String, Map<String, Long>> gaps = Map.of();
    ClickHouseServer server = pipeline.clickhouse();
    try (ClickHouse clickhouse = server.connect()) {
      findings.attempt(
          () -> new ClickHouseGrants(server).check(clickhouse, Blueprint.needs(pipeline)));
      findings.attempt(() -> ClusterCheck.run(server, clickhouse));
      ledger = Ledger.read(clickhouse);
      checkTables(pipeline, clickhouse, tables, ledger, findings);
      if (kafka != null) {
        gaps = new RequestTable(clickhouse, pipeline.name()).read(RequestTable.Kind.ACCEPT_GAP);
      }
    } catch (SQLException e) {
      Failure failure = Failure.of(e);
      if (!failure.isNotGranted() || findings.problems().isEmpty()) {
        findings.add(failure.explain(server));
      }
    }
    StreamSettings streams = pipeline.streams();
    if (streams != null) {
      findings.judge(() -> tables.addAll(StreamCheck.run(streams, findings)));
    }
    return new Preflight(tables, ledger, gaps, findings.notes(), findings.problems());
  }

  private static void checkPostgres(
      Pipeline pipeline, PostgresServer server, Sources sources, Findings findings) {
    server.run(
        postgres -> {
          PostgresCheck check = new PostgresCheck(server, postgres, pipeline.name(), findings::add);
          check.checkServer();
          sources.addFrom(postgres, pipeline, findings);
          check.checkRights(sources.read());
        });
  }

  private static void checkTables(
      Pipeline pipeline,
      ClickHouse clickhouse,
      List<Table> tables,
      Ledger ledger,
      Findings findings)
      throws SQLException {
    for (Table table : tables) {
      Schema schema = new Schema(clickhouse, table.definition());
      findings.attempt(
          () -> {
            if (!schema.statements().isEmpty()) {
              schema.rehearse();
            }
            schema.checkOwner(ledger, pipeline.name());
          });
    }
    findings.attempt(() -> new Schema(clickhouse, DeadLetters.TABLE.definition()).statements());
    Views.warnings(
            clickhouse,
            pipeline.clickhouse().database(),
            tables.stream().map(Table::definition).toList())
        .forEach(findings::note);
  }
}
