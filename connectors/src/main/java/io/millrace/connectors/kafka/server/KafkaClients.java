package io.millrace.connectors.kafka.server;

import com.google.common.base.Throwables;
import io.millrace.connectors.row.Refusal;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.function.Supplier;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** Makes Kafka's clients. Secrets are revealed here, on the machine that uses them. */
public final class KafkaClients {
  /** What Kafka's own clients give one request. The first also pays for the login. */
  private static final String PATIENCE = "30000";

  /** The user's properties override these. */
  private static final Map<String, String> TUNING =
      Map.of(
          ConsumerConfig.MAX_POLL_RECORDS_CONFIG, "4096",
          ConsumerConfig.FETCH_MAX_BYTES_CONFIG, Integer.toString(16 << 20),
          // A trickle comes in ten fetches a second, and not in one for each record.
          ConsumerConfig.FETCH_MIN_BYTES_CONFIG, Integer.toString(64 << 10),
          ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG, "100",
          // The operating system sizes the buffer.
          ConsumerConfig.RECEIVE_BUFFER_CONFIG, "-1",
          ConsumerConfig.ENABLE_METRICS_PUSH_CONFIG, "false");

  /** Exactly-once rests on these, so they override the user's properties. */
  private static final Map<String, String> FIXED =
      Map.of(
          ConsumerConfig.ISOLATION_LEVEL_CONFIG, "read_committed",
          ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "none",
          ConsumerConfig.ENABLE_AUTO_COMMIT_CONFIG, "false",
          ConsumerConfig.ALLOW_AUTO_CREATE_TOPICS_CONFIG, "false");

  private KafkaClients() {}

  /** The user's properties, revealed. */
  public static Properties properties(KafkaServer server) {
    Properties properties = new Properties();
    server.properties().forEach((name, value) -> properties.setProperty(name, value.reveal()));
    properties.setProperty(ConsumerConfig.BOOTSTRAP_SERVERS_CONFIG, server.bootstrapServers());
    return properties;
  }

  /**
   * Each table has a group, since two may read one topic. A user's {@code group.id} is its prefix.
   */
  static String group(KafkaServer server, String pipeline, String table) {
    return properties(server).getProperty(ConsumerConfig.GROUP_ID_CONFIG, pipeline) + "." + table;
  }

  public static KafkaConsumer<byte[], byte[]> consumer(
      KafkaServer server, String pipeline, String table, int subtask) {
    Properties properties = properties(server);
    TUNING.forEach(properties::putIfAbsent);
    properties.putAll(FIXED);
    String group = group(server, pipeline, table);
    properties.setProperty(ConsumerConfig.GROUP_ID_CONFIG, group);
    properties.putIfAbsent(ConsumerConfig.CLIENT_ID_CONFIG, group + "-" + subtask);
    return create(
        server,
        () ->
            new KafkaConsumer<>(
                properties, new ByteArrayDeserializer(), new ByteArrayDeserializer()));
  }

  /** A producer of few and small records, whose {@code send} fails rather than waits. */
  public static KafkaProducer<byte[], byte[]> producer(KafkaServer server, String name) {
    Properties properties = properties(server);
    properties.putIfAbsent(ProducerConfig.CLIENT_ID_CONFIG, name);
    properties.putIfAbsent(ProducerConfig.ENABLE_METRICS_PUSH_CONFIG, "false");
    properties.setProperty(ProducerConfig.MAX_BLOCK_MS_CONFIG, "0");
    properties.setProperty(ProducerConfig.BATCH_SIZE_CONFIG, "1024");
    properties.setProperty(ProducerConfig.ENABLE_IDEMPOTENCE_CONFIG, "false");
    // A consumer's interceptor cannot serve a producer.
    properties.remove(ProducerConfig.INTERCEPTOR_CLASSES_CONFIG);
    properties.remove(ProducerConfig.TRANSACTIONAL_ID_CONFIG);
    return create(
        server,
        () ->
            new KafkaProducer<>(properties, new ByteArraySerializer(), new ByteArraySerializer()));
  }

  /** How many milliseconds a question may take. */
  static String patience(KafkaServer server) {
    return properties(server).getProperty(ConsumerConfig.DEFAULT_API_TIMEOUT_MS_CONFIG, PATIENCE);
  }

  static Admin admin(KafkaServer server) {
    Properties properties = properties(server);
    String millis = patience(server);
    properties.setProperty(ConsumerConfig.DEFAULT_API_TIMEOUT_MS_CONFIG, millis);
    properties.setProperty(ConsumerConfig.REQUEST_TIMEOUT_MS_CONFIG, millis);
    return create(server, () -> Admin.create(properties));
  }

  /** Runs what constructs a client. Kafka's own message may quote a secret, so it is dropped. */
  public static <T> T create(KafkaServer server, Supplier<T> constructor) {
    try {
      return constructor.get();
    } catch (KafkaException e) {
      Throwable cause = Throwables.getRootCause(e);
      String message = String.valueOf(cause.getMessage());
      if (cause instanceof ConfigException
          && message.contains(ConsumerConfig.BOOTSTRAP_SERVERS_CONFIG)) {
        // A name that does not resolve now may resolve after a restart.
        throw new KafkaException("bootstrap-servers has no host:port that resolves", cause);
      }
      List<String> all = server.properties().keySet().stream().sorted().toList();
      List<String> named = all.stream().filter(message::contains).toList();
      throw new Refusal(
          "Kafka's client cannot work with kafka.properties (%s). Check %s, and any file that they name."
              .formatted(
                  cause.getClass().getSimpleName(),
                  String.join(", ", named.isEmpty() ? all : named)));
    }
  }
}
