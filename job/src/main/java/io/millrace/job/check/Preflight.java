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
import io.millrace.job.streams.source.StreamSource;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/**
 * Compares a pipeline with all its servers, side by side, and changes nothing.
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
    var postgres = findings.begin(part -> checkPostgres(pipeline, sources, part));
    var kafka = findings.begin(part -> checkKafka(pipeline, part));
    Findings target = findings.part();
    List<Table> ofStreams = new ArrayList<>();
    var streams = findings.begin(part -> ofStreams.addAll(StreamCheck.run(pipeline, part)));

    Ledger ledger = new Ledger(List.of());
    Map<String, Map<String, Long>> gaps = Map.of();
    ClickHouseServer server = pipeline.clickhouse();
    try (ClickHouse clickhouse = server.connect()) {
      target.attempt(
          () -> new ClickHouseGrants(server).check(clickhouse, Blueprint.needs(pipeline)));
      target.attempt(() -> ClusterCheck.run(server, clickhouse));
      ledger = Ledger.read(clickhouse);
      if (pipeline.kafka() != null) {
        gaps = new RequestTable(clickhouse, pipeline.name()).read(RequestTable.Kind.ACCEPT_GAP);
      }
      postgres.join();
      checkTables(pipeline, clickhouse, sources.tables(), ledger, target);
    } catch (SQLException e) {
      Failure failure = Failure.of(e);
      // The check of the grants has named all that are lacking.
      if (!failure.isNotGranted() || target.problems().isEmpty()) {
        target.add(failure.explain(server));
      }
    }
    CompletableFuture.allOf(postgres, kafka, streams).join();
    List<Table> tables = Stream.concat(sources.tables().stream(), ofStreams.stream()).toList();
    return new Preflight(tables, ledger, gaps, findings.notes(), findings.problems());
  }

  /** A note on the consumer groups, which only {@code check} waits for. Kafka must answer. */
  public static Optional<String> noteOnGroups(Pipeline pipeline) {
    List<String> readers = new ArrayList<>();
    pipeline.kafkaFeeds().forEach(feed -> readers.add(feed.name()));
    if (pipeline.streams() != null) {
      readers.addAll(List.of(StreamSource.COMMON_GROUP, StreamSource.HIGH_VOLUME_GROUP));
    }
    return Optional.ofNullable(pipeline.kafka())
        .flatMap(server -> new KafkaRights(server).checkGroups(pipeline.name(), readers));
  }

  private static void checkKafka(Pipeline pipeline, Findings findings) {
    KafkaServer server = pipeline.kafka();
    if (server != null) {
      KafkaCheck.run(server, pipeline.kafkaFeeds()).forEach(findings::note);
      new KafkaRights(server)
          .check(pipeline.kafkaFeeds().stream().flatMap(feed -> feed.topics().stream()).toList());
    }
  }

  private static void checkPostgres(Pipeline pipeline, Sources sources, Findings findings) {
    PostgresServer server = pipeline.postgres();
    if (server == null) {
      return;
    }
    server.run(postgres -> {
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
      if (table.path() != null && !ClickHouseSql.isSortedByPath(table.definition())) {
        findings.note(
            "table \"%s\" is not sorted by its path first, so moving a large owner scans it."
                .formatted(table.name()));
      }
    }
    findings.attemptEach(
        tables,
        table -> {
          Schema schema = new Schema(clickhouse, table.definition());
          List<String> statements = schema.statements();
          if (!statements.isEmpty()) {
            schema.rehearse();
          }
          schema.checkOwner(ledger, pipeline.name());
          return statements;
        });
    findings.attempt(() -> new Schema(clickhouse, DeadLetters.TABLE.definition()).statements());
    Views.warnings(
            clickhouse,
            pipeline.clickhouse().database(),
            tables.stream().map(Table::definition).toList())
        .forEach(findings::note);
  }
}
