package io.millrace.job.graph;

import static java.util.Objects.requireNonNull;

import io.millrace.connectors.clickhouse.ClickHouseSink;
import io.millrace.connectors.postgres.PostgresSource;
import io.millrace.connectors.row.Chained;
import io.millrace.connectors.row.Element;
import io.millrace.connectors.row.Epochs;
import io.millrace.job.dedup.WinnersOperator;
import io.millrace.job.hierarchy.KeeperOperator;
import io.millrace.job.hierarchy.PathJoinOperator;
import io.millrace.job.pipeline.Pipeline;
import io.millrace.job.state.Addressed;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/**
 * Wires the job. The operators and their uids are the same for any set of tables.
 *
 * <pre>
 * PostgreSQL ─┬─ hierarchy rows ─ keeper ─ broadcast ─┐
 *             │                                       ▼
 *             └─ table rows ─┬─ winners ─┬─────── path join ─┬─ writers ─ committer ─ ClickHouse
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

  private Wiring(StreamExecutionEnvironment env, Pipeline pipeline, Epochs epochs) {
    this.env = env;
    this.pipeline = pipeline;
    this.epochs = epochs;
    this.sink = new ClickHouseSink(pipeline.clickhouse(), pipeline.name(), epochs);
  }

  public static void wire(StreamExecutionEnvironment env, Pipeline pipeline, Epochs epochs) {
    new Wiring(env, pipeline, epochs).wire();
  }

  private void wire() {
    var postgres = route(postgres(), Router.After.SOURCE, "postgres");
    var hierarchy = keeper(postgres.getSideOutput(Router.TO_KEEPER));
    var winners =
        route(winners(postgres.getSideOutput(Router.TO_WINNERS)), Router.After.WINNERS, "winners");
    var joined =
        pathJoin(
            postgres.getSideOutput(Router.TO_JOIN).union(winners.getSideOutput(Router.TO_JOIN)),
            hierarchy);
    written.add(sink.write(joined, "path-join-writer"));
    sink.commit(written.stream().reduce(DataStream::union).orElseThrow());
  }

  private DataStream<Element> postgres() {
    PostgresSource source =
        new PostgresSource(
            requireNonNull(pipeline.postgres()), pipeline.name(), Feeds.of(pipeline), epochs);
    return env.fromSource(
            sink.pausable(source), WatermarkStrategy.noWatermarks(), "PostgreSQL", Element.TYPE)
        .uid("postgres");
  }

  private DataStream<Element> keeper(DataStream<Addressed> rows) {
    return Addressed.keyed(rows)
        .transform("Keeper", Element.TYPE, new KeeperOperator(pipeline.hierarchies()))
        .uid("keeper");
  }

  private DataStream<Element> winners(DataStream<Addressed> rows) {
    return Addressed.keyed(rows)
        .transform("Winners", Element.TYPE, new WinnersOperator())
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
        Chained.after(stage, "Router", Element.TYPE, new Router(after, pipeline.hierarchies()))
            .uid(uid + "-router");
    written.add(sink.write(routed, uid + "-writer"));
    return routed;
  }
}
