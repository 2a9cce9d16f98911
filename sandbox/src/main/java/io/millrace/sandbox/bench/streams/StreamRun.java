package io.millrace.sandbox.bench.streams;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.util.concurrent.Futures;
import io.millrace.sandbox.bench.method.Bench;
import io.millrace.sandbox.launch.MillraceProcess;
import io.millrace.sandbox.servers.ClickHouseDatabase;
import io.millrace.sandbox.servers.Sandbox;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.flink.util.FileUtils;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.jspecify.annotations.Nullable;

/** One run of a pipeline of streams, in a heap of 1 GB, with a database and topics of its own. */
final class StreamRun implements AutoCloseable {

  private static final String PIPELINE =
      """
      name: %s
      kafka: {bootstrap-servers: '${KAFKA_BOOTSTRAP_SERVERS}'}
      clickhouse: {url: '${CLICKHOUSE_URL}', database: %1$s}
      streams: {config: config.json, high-volume: {volume: high}}
      """;

  final ClickHouseDatabase target;
  private final Bench bench;
  private final Path dir;
  private final Admin admin;
  private final ObjectNode streams = JsonNodeFactory.instance.objectNode();
  private final List<NewTopic> topics = new ArrayList<>();
  private final KafkaProducer<String, String> producer;
  private final AtomicReference<@Nullable Exception> failure = new AtomicReference<>();
  private @Nullable MillraceProcess job;

  StreamRun(Bench bench) {
    Sandbox.start(List.of(bench.sandbox().kafka(), bench.sandbox().clickHouse()));
    this.bench = bench;
    this.target = bench.sandbox().clickHouse().createDatabase("streams");
    this.dir = bench.newFolder(target.name());
    this.admin =
        Admin.create(Map.of("bootstrap.servers", bench.sandbox().kafka().bootstrapServers()));
    this.producer = bench.sandbox().kafka().producer();
  }

  private String topicOf(String stream) {
    return target.name() + "." + stream;
  }

  /** Puts a stream with canaries in the config, and returns its settings. */
  ObjectNode add(String stream, int partitions) {
    topics.add(new NewTopic(topicOf(stream), partitions, (short) 1));
    ObjectNode settings = streams.putObject(stream).put("canary_events_enabled", true);
    settings.putArray("topics").add(topicOf(stream));
    return settings;
  }

  void createTopics() {
    Futures.getUnchecked(admin.createTopics(topics).all());
  }

  /** Sends an event with a random id, and with its number as the field {@code n}. */
  void send(String stream, long number) {
    UUID id = new UUID(ThreadLocalRandom.current().nextLong(), number);
    String event =
        "{\"meta\":{\"id\":\""
            + id
            + "\",\"dt\":\""
            + Instant.now()
            + "\",\"domain\":\"example.org\"},\"n\":"
            + number
            + ",\"page\":{\"id\":"
            + number % 50_000
            + ",\"title\":\"Page\"},\"bot\":false}";
    var unused =
        producer.send(
            new ProducerRecord<>(topicOf(stream), event),
            (sent, e) -> failure.compareAndSet(null, e));
  }

  void flush() {
    producer.flush();
    if (failure.get() != null) {
      throw new IllegalStateException("Kafka: " + failure.get());
    }
  }

  MillraceProcess start() {
    Path pipeline = dir.resolve("pipeline.yaml");
    try {
      Files.writeString(dir.resolve("config.json"), "{\"streams\":" + streams + "}");
      Files.writeString(pipeline, PIPELINE.formatted(target.name()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    Map<String, String> env = new HashMap<>(bench.sandbox().kafka().env());
    env.putAll(bench.sandbox().clickHouse().env());
    env.put("JAVA_TOOL_OPTIONS", "-Xmx1g -XX:+ExitOnOutOfMemoryError");
    job =
        new MillraceProcess(
            pipeline, env, dir.resolve("state"), bench.logs().resolve(target.name() + ".log"));
    return job;
  }

  /** How many rows a stream's table has, if it has been made. */
  long rows(String stream) {
    return target.number(
        "select sum(rows) from system.parts where active and database = currentDatabase() and table = '"
            + stream
            + "'");
  }

  /** Fails unless a stream's table has each number below the count, once. */
  void check(String stream, long count) {
    List<String> found =
        target.rows("select count(), sum(n), sum(n * n % 1000) from " + stream).get(0);
    long squares = LongStream.range(0, count).map(n -> n * n % 1000).sum();
    if (!found.equals(
        Stream.of(count, count * (count - 1) / 2, squares).map(String::valueOf).toList())) {
      throw new IllegalStateException(
          "The table " + stream + " differs from its " + count + " events: " + found);
    }
  }

  @Override
  public void close() {
    if (job != null) {
      job.close();
    }
    producer.close();
    admin.deleteTopics(topics.stream().map(NewTopic::name).toList());
    admin.close();
    bench.sandbox().clickHouse().dropDatabase(target);
    FileUtils.deleteDirectoryQuietly(dir.toFile());
  }
}
