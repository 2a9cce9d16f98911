package io.millrace.job.graph;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.connectors.row.Epochs;
import io.millrace.job.pipeline.Pipeline;
import io.millrace.job.pipeline.PipelineFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.CoreOptions;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WiringTest {
  private static final String HEAD =
      "name: shop\nclickhouse: {url: 'http://ch:8123', database: analytics}\n";
  private static final String POSTGRES =
      "postgres: {url: 'jdbc:postgresql://pg/shop', user: reader}\n";
  private static final String KAFKA = "kafka: {bootstrap-servers: 'k:9092'}\n";

  @TempDir Path dir;

  /** The embedded cluster's network memory is sized by it, and a job with too little fails. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        POSTGRES + "tables: {orders: {postgres: orders}}",
        KAFKA + "tables: {a: {kafka: a, columns: {n: Int32}}}",
        KAFKA + "streams: {config: streams.json}",
        POSTGRES
            + KAFKA
            + """
            streams: {config: streams.json}
            compaction: {every: 1h}
            hierarchies: {boards: {postgres: boards, parent: parent}}
            tables:
              posts: {postgres: posts, path: {hierarchy: boards, owners: board}}
              a: {kafka: a, columns: {n: Int32}}
              b: {kafka: b, columns: {n: Int32}}
              c: {kafka: c, columns: {n: Int32}}
            """
      })
  void theExchangesAreAsManyAsTheEdgesOfTheJobGraph(String yaml) throws IOException {
    Pipeline pipeline =
        PipelineFile.read(Files.writeString(dir.resolve("pipeline.yaml"), HEAD + yaml), Map.of());
    for (int parallelism : new int[] {1, 4}) {
      assertThat(Wiring.exchanges(pipeline))
          .as("at parallelism %d", parallelism)
          .isEqualTo(edges(pipeline, parallelism));
    }
  }

  private static int edges(Pipeline pipeline, int parallelism) {
    Configuration settings = new Configuration().set(CoreOptions.DEFAULT_PARALLELISM, parallelism);
    settings.addAll(FlinkSettings.of(pipeline, settings));
    StreamExecutionEnvironment env = new StreamExecutionEnvironment(settings);
    Wiring.wire(env, pipeline, new Epochs(0, 0), Map.of());
    return env.getStreamGraph().getJobGraph().getVerticesSortedTopologicallyFromSources().stream()
        .mapToInt(task -> task.getInputs().size())
        .sum();
  }
}
