package io.millrace.sandbox.bench.stock;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.millrace.sandbox.bench.stock.Records.Change;
import io.millrace.sandbox.bench.stock.Records.Event;
import io.millrace.sandbox.bench.stock.Records.Node;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.Properties;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.cdc.connectors.postgres.source.PostgresSourceBuilder.PostgresIncrementalSource;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.types.Either;

/** GitLab's events from Flink CDC's source, with keyed state for versions and paths. */
enum EventsJob {
  MIRROR,
  PATHS;

  void addTo(StreamExecutionEnvironment flink, Map<String, String> env) {
    DataStream<Either<Change, Node>> all =
        flink.fromSource(source(env), WatermarkStrategy.noWatermarks(), "postgres");
    DataStream<Change> events =
        all.filter(Either::isLeft)
            .map(Either::left)
            .returns(Change.class)
            .keyBy(Change::id)
            .map(new NumberVersions());
    if (this == PATHS) {
      DataStream<Node> nodes = all.filter(Either::isRight).map(Either::right).returns(Node.class);
      DataStream<Node> namespaces = nodes.filter(node -> node.id() > 0);
      DataStream<Node> projects = JoinPath.of(nodes.filter(node -> node.id() < 0), namespaces);
      events = JoinPath.of(events, namespaces.union(projects));
    }
    events.sinkTo(JdbcInserts.sink(env, "events", this == PATHS ? 13 : 12, this::bind));
  }

  private PostgresIncrementalSource<Either<Change, Node>> source(Map<String, String> env) {
    var debezium = new Properties();
    debezium.setProperty("publication.name", env.get(StockLauncher.NAME));
    debezium.setProperty("max.batch.size", "16384");
    debezium.setProperty("max.queue.size", "65536");
    debezium.setProperty("poll.interval.ms", "10");
    return PostgresIncrementalSource.<Either<Change, Node>>builder()
        .hostname(env.get("PGHOST"))
        .port(Integer.parseInt(requireNonNull(env.get("PGPORT"))))
        .database(env.get("PGDATABASE"))
        .username(env.get("PGUSER"))
        .password(env.get("PGPASSWORD"))
        .schemaList("public")
        .tableList(
            this == PATHS
                ? new String[] {"public.namespaces", "public.projects", "public.events"}
                : new String[] {"public.events"})
        .slotName(env.get(StockLauncher.NAME))
        .decodingPluginName("pgoutput")
        .splitSize(100_000)
        .fetchSize(10_000)
        .skipSnapshotBackfill(true)
        .debeziumProperties(debezium)
        .deserializer(new Decoder())
        .build();
  }

  private void bind(PreparedStatement insert, Change change) throws SQLException {
    Event event = requireNonNullElse(change.event(), Event.BLANK);
    insert.setLong(1, change.id());
    insert.setObject(2, event.projectId());
    insert.setObject(3, event.groupId());
    insert.setObject(4, event.personalNamespaceId());
    insert.setLong(5, event.authorId());
    insert.setShort(6, event.action());
    insert.setString(7, event.targetType());
    insert.setObject(8, event.targetId());
    insert.setObject(9, Instant.EPOCH.plus(event.createdAt(), ChronoUnit.MICROS));
    insert.setObject(10, Instant.EPOCH.plus(event.updatedAt(), ChronoUnit.MICROS));
    int next = 11;
    if (this == PATHS) {
      insert.setString(next++, change.path());
    }
    insert.setLong(next++, change.version());
    insert.setInt(next, change.event() == null ? 1 : 0);
  }
}
