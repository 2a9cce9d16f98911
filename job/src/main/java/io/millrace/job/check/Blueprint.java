package io.millrace.job.check;

import io.millrace.connectors.clickhouse.schema.Schema;
import io.millrace.connectors.clickhouse.server.AlterHistory;
import io.millrace.connectors.clickhouse.server.ClickHouse;
import io.millrace.connectors.clickhouse.server.ClickHouseGrants;
import io.millrace.connectors.clickhouse.server.PulseTable;
import io.millrace.connectors.clickhouse.server.RequestTable;
import io.millrace.connectors.kafka.server.KafkaRights;
import io.millrace.connectors.kafka.server.KafkaServer;
import io.millrace.connectors.postgres.catalog.PostgresCheck;
import io.millrace.connectors.postgres.catalog.PostgresServer;
import io.millrace.connectors.row.DeadLetters;
import io.millrace.connectors.row.Table;
import io.millrace.job.pipeline.Pipeline;
import io.millrace.job.streams.catalog.EventStream;
import io.millrace.job.streams.catalog.Outlook;
import io.millrace.job.streams.catalog.StreamSettings;
import io.millrace.job.streams.catalog.StreamTable;
import io.millrace.job.streams.completeness.PeriodTable;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * What a pipeline needs on its servers, as statements. Finding them changes nothing.
 *
 * @param postgres the user's grants, and the publication if it lacks tables
 * @param clickhouse the DDL that the job and the commands will run
 * @param grants the least that ClickHouse's user needs
 * @param furtherGrants what else it needs, by what for
 * @param kafka commands that add ACLs
 */
public record Blueprint(
    List<String> postgres,
    List<String> clickhouse,
    List<String> grants,
    Map<String, List<String>> furtherGrants,
    List<String> kafka) {

  /** It needs no more rights than to log in, and refuses only a table that cannot be made. */
  public static Blueprint of(Pipeline pipeline) {
    Findings findings = new Findings(pipeline);
    Sources sources = Sources.declared(pipeline, findings);
    List<String> postgres = postgres(pipeline, sources, findings);
    StreamSettings streams = pipeline.streams();
    // What is wrong with single streams is for `check` to tell.
    List<EventStream> active = streams == null ? List.of() : Outlook.of(streams).streams();
    active.forEach(stream -> sources.tables().add(stream.feed().table()));
    List<String> ddl =
        pipeline
            .clickhouse()
            .ask(clickhouse -> ddl(pipeline, clickhouse, sources.tables(), findings));
    findings.throwAny();
    ClickHouseGrants grants = new ClickHouseGrants(pipeline.clickhouse());
    Map<String, List<String>> further = new LinkedHashMap<>();
    grants
        .ofFeatures()
        .forEach((purpose, needs) ->
            further.put(purpose, needs.stream().map(grants::statement).toList()));
    return new Blueprint(
        postgres,
        ddl,
        needs(pipeline).stream().map(grants::statement).toList(),
        further,
        kafka(pipeline, active));
  }

  static List<String> needs(Pipeline pipeline) {
    ClickHouseGrants grants = new ClickHouseGrants(pipeline.clickhouse());
    List<String> needs = new ArrayList<>(grants.ofTheJob());
    if (pipeline.streams() != null) {
      needs.add(grants.ofViews());
    }
    return needs;
  }

  private static List<String> postgres(Pipeline pipeline, Sources sources, Findings findings) {
    PostgresServer server = pipeline.postgres();
    if (server == null) {
      return List.of();
    }
    return server.ask(postgres -> {
      sources.addFrom(postgres, pipeline, findings);
      return sources.read().isEmpty()
          ? List.of()
          : new PostgresCheck(server, postgres, pipeline.name(), findings::add)
              .statements(sources.read());
    });
  }

  private static List<String> ddl(
      Pipeline pipeline, ClickHouse clickhouse, List<Table> tables, Findings findings)
      throws SQLException {
    // A wrong login fails here, and not as a mistake in each table.
    clickhouse.execute("SELECT 1");
    List<String> statements = new ArrayList<>(List.of(clickhouse.sql().createDatabase()));
    statements.addAll(
        findings.attemptEach(
            Stream.concat(tables.stream(), Stream.of(DeadLetters.TABLE)).toList(),
            table -> new Schema(clickhouse, table.definition()).statements()));
    String name = pipeline.name();
    statements.add(clickhouse.sql().createLedger());
    statements.add(new PulseTable(clickhouse, name).creation());
    statements.add(new RequestTable(clickhouse, name).creation());
    if (!clickhouse.sql().isReplicated()) {
      statements.add(new AlterHistory(clickhouse, name).creation());
    }
    if (pipeline.streams() != null) {
      statements.add(new StreamTable(clickhouse, name).creation());
      statements.addAll(new PeriodTable(clickhouse, name).creation());
    }
    return statements;
  }

  private static List<String> kafka(Pipeline pipeline, List<EventStream> streams) {
    KafkaServer server = pipeline.kafka();
    if (server == null) {
      return List.of();
    }
    KafkaRights rights = new KafkaRights(server);
    List<String> commands =
        new ArrayList<>(
            List.of(
                rights.reading(
                    pipeline.kafkaTopics().values().stream().flatMap(List::stream).toList())));
    List<String> withCanaries =
        streams.stream()
            .filter(it -> it.canary() != null)
            .flatMap(it -> it.topics().stream())
            .toList();
    if (!withCanaries.isEmpty()) {
      commands.add(rights.writing(withCanaries));
    }
    commands.add(rights.committing(pipeline.name()));
    return List.copyOf(commands);
  }
}
