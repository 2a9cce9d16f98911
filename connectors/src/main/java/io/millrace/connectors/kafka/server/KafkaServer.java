package io.millrace.connectors.kafka.server;

import io.millrace.connectors.row.Refusal;
import io.millrace.connectors.row.Secret;
import java.io.Serializable;
import java.util.Map;
import java.util.function.Function;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.TimeoutException;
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

  /** Connects for one question. A failure becomes a {@link Refusal} with its remedy. */
  public <T> T ask(Function<Admin, T> question) {
    try (Admin admin = KafkaClients.admin(this)) {
      return question.apply(admin);
    } catch (KafkaException e) {
      throw explain(e);
    }
  }

  Refusal explain(KafkaException failure) {
    return new Refusal("Kafka at " + bootstrapServers + " " + reason(failure));
  }

  private String reason(KafkaException failure) {
    if (failure instanceof AuthenticationException) {
      return "refused the login (%s). Check the SASL and TLS settings in kafka.properties."
          .formatted(failure.getMessage());
    }
    if (failure instanceof AuthorizationException) {
      return "denied access (%s). Grant Describe and Read on the topics, and Read on the consumer groups."
          .formatted(failure.getMessage());
    }
    String cause =
        failure instanceof TimeoutException
            ? "no answer within default.api.timeout.ms, " + KafkaClients.patience(this)
            : failure.getMessage();
    return "cannot be reached (%s). Check bootstrap-servers, the brokers' advertised listeners, and security.protocol in kafka.properties."
        .formatted(cause);
  }
}
