package io.millrace.sandbox.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.connectors.kafka.KafkaTables;
import io.millrace.connectors.kafka.feed.KafkaFeed;
import io.millrace.connectors.kafka.server.KafkaEnds;
import io.millrace.connectors.kafka.server.KafkaServer;
import io.millrace.connectors.row.Element;
import io.millrace.connectors.row.Refusal;
import io.millrace.connectors.row.Rows;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.RestartStrategyOptions;
import org.apache.flink.configuration.StateRecoveryOptions;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;
import org.apache.flink.util.ExceptionUtils;
import org.jspecify.annotations.Nullable;

/** A Flink job that reads one Kafka table, and keeps all that the source emits. */
final class SourceRun implements AutoCloseable {
  private static final Map<UUID, Queue<Element>> EMITTED = new ConcurrentHashMap<>();
  private static final Duration PATIENCE = Duration.ofSeconds(60);

  private final Queue<Element> emitted = new ConcurrentLinkedQueue<>();
  private final KafkaServer server;
  private final KafkaFeed feed;
  private final JobClient job;
  private final CompletableFuture<?> result;

  SourceRun(
      KafkaServer server,
      KafkaFeed feed,
      int parallelism,
      @Nullable String savepoint,
      Map<String, Long> acceptedGaps)
      throws Exception {
    this.server = server;
    this.feed = feed;
    UUID id = UUID.randomUUID();
    EMITTED.put(id, emitted);
    Configuration settings =
        new Configuration().set(RestartStrategyOptions.RESTART_STRATEGY, "none");
    for (String host :
        List.of(
            "rest.bind-address", "rest.address", "jobmanager.bind-host", "taskmanager.bind-host")) {
      settings.setString(host, "127.0.0.1");
    }
    if (savepoint != null) {
      settings.set(StateRecoveryOptions.SAVEPOINT_PATH, savepoint);
    }
    StreamExecutionEnvironment env =
        StreamExecutionEnvironment.createLocalEnvironment(parallelism, settings);
    env.enableCheckpointing(100);
    KafkaTables.read(env, server, "test", feed, acceptedGaps, source -> source)
        .filter(element -> EMITTED.get(id).add(element))
        .sinkTo(new DiscardingSink<>());
    job = env.executeAsync();
    result = job.getJobExecutionResult();
  }

  /** Does what {@code wait} does, with the marks in place of the ledger. */
  SourceRun caughtUp() {
    Map<String, Map<String, Long>> ends =
        KafkaEnds.toWaitFor(server, Map.of(feed.name(), feed.topics()));
    until(() ->
        ends.entrySet().stream().allMatch(table -> hasReached(table.getKey(), table.getValue())));
    return this;
  }

  private boolean hasReached(String table, Map<String, Long> ends) {
    Map<String, Long> reached = new HashMap<>();
    all(Element.Mark.class, table)
        .forEach(
            mark -> mark.positions().forEach((name, next) -> reached.merge(name, next, Math::max)));
    return all(Element.Floor.class, table).findAny().isPresent()
        && ends.entrySet().stream()
            .allMatch(end -> reached.getOrDefault(end.getKey(), 0L) >= end.getValue());
  }

  void until(BooleanSupplier condition) {
    Instant deadline = Instant.now().plus(PATIENCE);
    while (!condition.getAsBoolean()) {
      result.getNow(null);
      assertThat(Instant.now()).as("the source never got there").isBefore(deadline);
      LockSupport.parkNanos(20_000_000);
    }
  }

  private <T extends Element> Stream<T> all(Class<T> kind, String table) {
    return emitted.stream()
        .filter(kind::isInstance)
        .map(kind::cast)
        .filter(element -> element.tableName().equals(table));
  }

  List<Object> values(String table, String column) {
    List<Object> values = new ArrayList<>();
    for (Rows rows : all(Rows.class, table).toList()) {
      int index = rows.table().indexOf(column);
      for (int row = 0; row < rows.size(); row = rows.end(row)) {
        values.add(
            rows.table()
                .type(index)
                .read(rows.data(), rows.table().skip(rows.data(), rows.values(row), 0, index)));
      }
    }
    return values;
  }

  /** The column {@code n} of the table's rows. */
  List<Long> numbers() {
    return values(feed.name(), "n").stream().map(Long.class::cast).sorted().toList();
  }

  String stop(Path savepoints) throws Exception {
    String savepoint =
        job.stopWithSavepoint(false, savepoints.toUri().toString(), SavepointFormatType.CANONICAL)
            .get();
    // The cluster shuts down as the job ends, after which close() could not cancel it.
    result.handle((_, thrown) -> thrown).join();
    return savepoint;
  }

  /** The message of the refusal that ends the job. */
  String refusal() throws Exception {
    Throwable failure =
        result.handle((_, thrown) -> thrown).get(PATIENCE.toSeconds(), TimeUnit.SECONDS);
    return ExceptionUtils.findSerializedThrowable(
            failure, Refusal.class, getClass().getClassLoader())
        .orElseThrow(() -> new AssertionError(failure))
        .getMessage();
  }

  @Override
  public void close() {
    if (!result.isDone()) {
      job.cancel().join();
      result.handle((_, thrown) -> thrown).join();
    }
  }
}
