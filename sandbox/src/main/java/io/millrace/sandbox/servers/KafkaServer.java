package io.millrace.sandbox.servers;

import io.millrace.sandbox.servers.ChildProcess.Signal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.common.serialization.StringSerializer;

/**
 * One Kafka broker that is its own controller. A topic appears, with 4 partitions, on first use.
 */
public final class KafkaServer extends Server {
  private final int controllerPort = Loopback.freePort();

  private final String overrides;

  public KafkaServer(Path dir) {
    this(dir, "");
  }

  /** The overrides follow {@code kafka.properties}, and take the same format arguments. */
  public KafkaServer(Path dir, String overrides) {
    super(dir, Signal.TERM);
    this.overrides = overrides;
  }

  public String bootstrapServers() {
    return Loopback.HOST + ":" + port;
  }

  /** A producer of text, which waits for a broker that is away. */
  public KafkaProducer<String, String> producer() {
    // With several requests in flight, a new partition can take the second and refuse the first.
    Map<String, Object> settings =
        Map.of(
            "bootstrap.servers",
            bootstrapServers(),
            "max.in.flight.requests.per.connection",
            1,
            "batch.size",
            1 << 18,
            "linger.ms",
            100,
            "send.buffer.bytes",
            -1);
    return new KafkaProducer<>(settings, new StringSerializer(), new StringSerializer());
  }

  @Override
  public Map<String, String> env() {
    return Map.of("KAFKA_BOOTSTRAP_SERVERS", bootstrapServers());
  }

  @Override
  ChildProcess launch() throws IOException {
    Files.deleteIfExists(dir.resolve(KafkaBroker.READY));
    Files.writeString(
        dir.resolve(KafkaBroker.SETTINGS),
        (Resources.text(getClass(), "kafka.properties") + overrides)
            .formatted(Loopback.HOST, port, controllerPort));
    ProcessBuilder command =
        ChildProcess.java(
            List.of(
                "-Xmx512m",
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "-Dlog4j2.configurationFile=classpath:io/millrace/sandbox/servers/kafka-log4j2.properties",
                KafkaBroker.class.getName()));
    return ChildProcess.start("Kafka", command.directory(dir.toFile()), log());
  }

  @Override
  boolean answers() {
    return Files.exists(dir.resolve(KafkaBroker.READY));
  }
}
