package io.millrace.sandbox.ops;

import io.millrace.connectors.kafka.server.KafkaClients;
import io.millrace.sandbox.SharedSandbox;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;

/** Fills topics of the shared Kafka. */
final class Topics {
  private Topics() {}

  /** The pipeline file's section for it. */
  static String section() {
    return "kafka: {bootstrap-servers: '%s'}\n".formatted(SharedSandbox.kafka().bootstrapServers());
  }

  /** Sends JSON that is written with single quotes. */
  static void send(String topic, String... values) {
    try (var producer =
        new KafkaProducer<>(
            KafkaClients.properties(
                io.millrace.connectors.kafka.server.KafkaServer.at(
                    SharedSandbox.kafka().bootstrapServers())),
            new StringSerializer(),
            new StringSerializer())) {
      Stream.of(values)
          .forEach(
              value ->
                  producer.send(new ProducerRecord<>(topic, 0, null, value.replace('\'', '"'))));
    }
  }
}
