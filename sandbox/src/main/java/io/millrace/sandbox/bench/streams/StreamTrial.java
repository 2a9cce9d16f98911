package io.millrace.sandbox.bench.streams;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.util.concurrent.Futures;
import io.millrace.sandbox.bench.method.Bench;
import io.millrace.sandbox.bench.method.Trial;
import io.millrace.sandbox.launch.MillraceProcess;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.jspecify.annotations.Nullable;

/** One run of a pipeline of streams, in a heap of 1 GB, with topics of its own. */
abstract class StreamTrial extends Trial {
  private static final String PIPELINE =
      """
      name: %s
      kafka: {bootstrap-servers: '${KAFKA_BOOTSTRAP_SERVERS}'}
      clickhouse: {url: '${CLICKHOUSE_URL}', database: %1$s}
      streams: {config: config.json, high-volume: {volume: high}}
      """;

  /** What the run measured, and what a reader should know about it. */
  Duration delay = Duration.ZERO;

  String note = "";

  private final Admin admin;
  private final KafkaProducer<String, String> producer;
  private final AtomicReference<@Nullable Exception> failure = new AtomicReference<>();
  private final ObjectNode config = JsonNodeFactory.instance.objectNode();
  private final Map<String, Long> sent = new HashMap<>();

  StreamTrial(Bench bench) {
    super(bench, bench.sandbox().clickHouse().createDatabase("streams"));
    admin = Admin.create(Map.of("bootstrap.servers", bench.sandbox().kafka().bootstrapServers()));
    producer = bench.sandbox().kafka().producer();
  }

  private String topicOf(String stream) {
    return target.name() + "." + stream;
  }

  /** Makes a stream with canaries and no schema, and returns its settings. */
  final ObjectNode add(String stream, int partitions) {
    Futures.getUnchecked(
        admin.createTopics(List.of(new NewTopic(topicOf(stream), partitions, (short) 1))).all());
    ObjectNode settings = config.putObject(stream).put("canary_events_enabled", true);
    settings.putArray("topics").add(topicOf(stream));
    return settings;
  }

  /** Sends each stream more events, with random ids. The field {@code n} numbers them from 1. */
  final void send(List<String> streams, long count) {
    for (String stream : streams) {
      long last = sent.merge(stream, count, Long::sum);
      for (long number = last - count + 1; number <= last; number++) {
        var _ =
            producer.send(
                new ProducerRecord<>(topicOf(stream), event(number)),
                (stored, e) -> failure.compareAndSet(null, e));
      }
    }
    producer.flush();
    if (failure.get() != null) {
      throw new IllegalStateException("Kafka: " + failure.get());
    }
  }

  private static String event(long number) {
    UUID id = new UUID(ThreadLocalRandom.current().nextLong(), number);
    return "{\"meta\":{\"id\":\""
        + id
        + "\",\"dt\":\""
        + Instant.now()
        + "\",\"domain\":\"example.org\"},\"n\":"
        + number
        + ",\"page\":{\"id\":"
        + number % 50_000
        + ",\"title\":\"Page\"},\"bot\":false}";
  }

  final MillraceProcess start() {
    try {
      Files.writeString(dir.resolve("config.json"), "{\"streams\":" + config + "}");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    Map<String, String> env = new HashMap<>(bench.sandbox().kafka().env());
    env.put("JAVA_TOOL_OPTIONS", "-Xmx1g -XX:+ExitOnOutOfMemoryError");
    return startMillrace(PIPELINE.formatted(target.name()), env);
  }

  /** How many of a stream's events are not yet visible. Its table need not exist. */
  final long missing(String stream) {
    return sent.getOrDefault(stream, 0L)
        - target.number(
            "select sum(ifNull(total_rows, 0)) from system.tables where database = currentDatabase() and name = '"
                + stream
                + "'");
  }

  @Override
  public final void check() {
    sent.forEach((stream, count) -> {
      String wrong =
          "select count() != %d or uniqExact(n) != %1$d or min(n) != 1 or max(n) != %1$d from %s";
      if (target.number(wrong.formatted(count, stream)) != 0) {
        throw new IllegalStateException(
            "The table " + stream + " does not have each of its events once");
      }
    });
  }

  @Override
  public final void close() {
    super.close();
    producer.close();
    admin.deleteTopics(sent.keySet().stream().map(this::topicOf).toList());
    admin.close();
  }
}
