package io.millrace.sandbox.kafka;

import io.millrace.connectors.kafka.server.KafkaClients;
import io.millrace.connectors.kafka.server.KafkaServer;
import io.millrace.sandbox.SharedSandbox;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;

/** Reaches the shared Kafka, and fills its topics. */
public final class Topics {
  private Topics() {}

  static KafkaServer server() {
    return KafkaServer.at(SharedSandbox.kafka().bootstrapServers());
  }

  /** The pipeline file's section for it. */
  public static String section() {
    return "kafka: {bootstrap-servers: '%s'}\n".formatted(server().bootstrapServers());
  }

  static Admin admin() {
    return Admin.create(KafkaClients.properties(server()));
  }

  /** A producer of text, with some more of Kafka's settings. */
  static KafkaProducer<String, String> producer(Map<String, String> more) {
    Properties properties = KafkaClients.properties(server());
    properties.putAll(more);
    return new KafkaProducer<>(properties, new StringSerializer(), new StringSerializer());
  }

  /** Sends JSON that is written with single quotes. */
  public static void send(String topic, String... values) {
    try (var producer = producer(Map.of())) {
      Stream.of(values)
          .forEach(value ->
              producer.send(new ProducerRecord<>(topic, 0, null, value.replace('\'', '"'))));
    }
  }
}
