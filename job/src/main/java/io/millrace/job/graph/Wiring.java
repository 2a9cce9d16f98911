package io.millrace.job.graph;

import static java.util.Objects.requireNonNull;

import io.millrace.connectors.clickhouse.ClickHouseSink;
import io.millrace.connectors.kafka.KafkaTables;
import io.millrace.connectors.kafka.feed.KafkaFeed;
import io.millrace.connectors.postgres.PostgresSource;
import io.millrace.connectors.row.Chained;
import io.millrace.connectors.row.Element;
import io.millrace.connectors.row.Epochs;
import io.millrace.job.dedup.Roster;
import io.millrace.job.dedup.WinnersOperator;
import io.millrace.job.hierarchy.KeeperOperator;
import io.millrace.job.hierarchy.PathJoinOperator;
import io.millrace.job.pipeline.Pipeline;
import io.millrace.job.replay.ReplayOperator;
import io.millrace.job.state.Addressed;
import io.millrace.job.status.Monitor;
import io.millrace.job.streams.catalog.StreamSettings;
import io.millrace.job.streams.source.StreamSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.util.OutputTag;

/**
 * Wires the job. Each Kafka table has a source, and all streams share one; the later operators and
 * their uids are the same for any set of tables.
 *
 * <pre>
 * PostgreSQL ─┬─ hierarchy rows ─ keeper ─ broadcast ─┐
 *             │                                       ▼
 * Kafka ──────┴─ table rows ─┬─ winners ─┬─────── path join ─┬─ writers ─ committer ─ ClickHouse
 *                            └───────────┴───────────────────┘
 *                            (by row key)        (by owner)              (by table)
 * </pre>
 *
 * <p>A row skips the stages that its table does not use. Each stage has a writer chained to it.
 */
public final class Wiring {
  private final StreamExecutionEnvironment env;
  private final Pipeline pipeline;
  private final Epochs epochs;
  private final ClickHouseSink sink;
  private final List<DataStream<Element>> written = new ArrayList<>();
  private final List<SingleOutputStreamOperator<Element>> routers = new ArrayList<>();

  private Wiring(StreamExecutionEnvironment env, Pipeline pipeline, Epochs epochs) {
    this.env = env;
    this.pipeline = pipeline;
    this.epochs = epochs;
    this.sink = new ClickHouseSink(pipeline.clickhouse(), pipeline.name(), epochs);
  }

  /** The gaps are, for each Kafka table, the offsets before which a loss was accepted. */
  public static void wire(
      StreamExecutionEnvironment env,
      Pipeline pipeline,
      Epochs epochs,
      Map<String, Map<String, Long>> acceptedGaps) {
    new Wiring(env, pipeline, epochs).wire(acceptedGaps);
  }

  /** How many edges of the job cross from one task to another. */
  public static int exchanges(Pipeline pipeline) {
    int sources =
        (pipeline.postgres() == null ? 0 : 1)
            + pipeline.kafkaFeeds().size()
            + (pipeline.streams() == null ? 0 : 1);
    return 2 * sources + 6;
  }

  private void wire(Map<String, Map<String, Long>> acceptedGaps) {
    if (pipeline.postgres() != null) {
      route(postgres(), Router.After.SOURCE, "postgres");
    }
    for (KafkaFeed feed : pipeline.kafkaFeeds()) {
      var records = kafka(feed, acceptedGaps.getOrDefault(feed.name(), Map.of()));
      if (feed.equals(pipeline.kafkaFeeds().get(0))) {
        records = withReplays(records);
      }
      route(records, Router.After.SOURCE, "after-" + KafkaTables.uidOf(feed.name()));
    }
    StreamSettings streams = pipeline.streams();
    if (streams != null) {
      var events = streams(streams, acceptedGaps);
      route(
          pipeline.kafkaFeeds().isEmpty() ? withReplays(events) : events,
          Router.After.SOURCE,
          "streams");
    }
    // PostgreSQL, if there is one, is the first source. All rows of the others go to the winners.
    var first = routers.get(0);
    var hierarchy = keeper(first.getSideOutput(Router.TO_KEEPER));
    monitor(hierarchy);
    var won = route(winners(routedToWinners()), Router.After.WINNERS, "winners");
    var toJoin = first.getSideOutput(Router.TO_JOIN).union(won.getSideOutput(Router.TO_JOIN));
    written.add(sink.write(pathJoin(toJoin, hierarchy), "path-join-writer"));
    sink.commit(written.stream().reduce(DataStream::union).orElseThrow(), pipeline.compaction());
  }

  private DataStream<Element> kafka(KafkaFeed feed, Map<String, Long> acceptedGaps) {
    return KafkaTables.read(
        env, requireNonNull(pipeline.kafka()), pipeline.name(), feed, acceptedGaps, sink::pausable);
  }

  private DataStream<Element> streams(
      StreamSettings settings, Map<String, Map<String, Long>> acceptedGaps) {
    var source = sink.pausable(new StreamSource(settings, acceptedGaps));
    return env.fromSource(source, WatermarkStrategy.noWatermarks(), "Streams", Element.TYPE)
        .uid("streams");
  }

  /** The replays of all tables enter beside any one source, which saves them a task. */
  private DataStream<Element> withReplays(DataStream<Element> records) {
    return Chained.after(records, "Replay", Element.TYPE, new ReplayOperator(pipeline))
        .uid("replay");
  }

  private DataStream<Element> postgres() {
    PostgresSource source =
        new PostgresSource(
            requireNonNull(pipeline.postgres()), pipeline.name(), pipeline.selection(), epochs);
    return env.fromSource(
            sink.pausable(source), WatermarkStrategy.noWatermarks(), "PostgreSQL", Element.TYPE)
        .uid("postgres");
  }

  /** It hangs on an output that nothing is sent to, which saves it a task. */
  private void monitor(SingleOutputStreamOperator<Element> anyStage) {
    var nothing = anyStage.getSideOutput(new OutputTag<>("nothing", Element.TYPE));
    Chained.after(nothing, "Monitor", Element.TYPE, new Monitor(pipeline, Feeds::positionsNow))
        .uid("monitor");
  }

  private SingleOutputStreamOperator<Element> keeper(DataStream<Addressed> rows) {
    return Addressed.keyed(rows)
        .transform("Keeper", Element.TYPE, new KeeperOperator(pipeline.hierarchies()))
        .uid("keeper");
  }

  private DataStream<Element> winners(DataStream<Addressed> rows) {
    Roster roster = new Roster(pipeline.kafkaFeeds().stream().map(KafkaFeed::table).toList());
    if (pipeline.streams() != null) {
      roster.addStreams();
    }
    return Addressed.keyed(rows)
        .transform("Winners", Element.TYPE, new WinnersOperator(pipeline.name(), roster, epochs))
        .uid("winners");
  }

  private DataStream<Element> pathJoin(DataStream<Addressed> rows, DataStream<Element> hierarchy) {
    return Addressed.keyed(rows)
        .connect(hierarchy.broadcast())
        .transform(
            "Path join",
            Element.TYPE,
            new PathJoinOperator(pipeline.hierarchies(), Feeds.paths(pipeline), epochs))
        .uid("path-join");
  }

  /** Chains a router and a writer to a stage. The router's side outputs lead to later stages. */
  private SingleOutputStreamOperator<Element> route(
      DataStream<Element> stage, Router.After after, String uid) {
    var routed =
        Chained.after(stage, "Router", Element.TYPE, new Router(after, pipeline))
            .uid(uid + "-router");
    written.add(sink.write(routed, uid + "-writer"));
    routers.add(routed);
    return routed;
  }

  private DataStream<Addressed> routedToWinners() {
    return routers.stream()
        .<DataStream<Addressed>>map(router -> router.getSideOutput(Router.TO_WINNERS))
        .reduce(DataStream::union)
        .orElseThrow();
  }
}
