package io.millrace.connectors.kafka.server;

import io.millrace.connectors.row.Secret;
import java.io.Serializable;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Where Kafka is.
 *
 * @param properties settings of Kafka's clients, such as those for SASL and TLS
 */
public record KafkaServer(
    String bootstrapServers, Map<String, Secret> properties, @Nullable Registry registry)
    implements Serializable {

  /**
   * A schema registry with Confluent's REST interface. With a user, it gets basic authentication.
   */
  public record Registry(String url, @Nullable String user, Secret password)
      implements Serializable {}

  public KafkaServer {
    properties = Map.copyOf(properties);
  }

  public static KafkaServer at(String bootstrapServers) {
    return new KafkaServer(bootstrapServers, Map.of(), null);
  }
}
