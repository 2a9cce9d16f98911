package io.millrace.sandbox.bench.kafka;

import io.millrace.sandbox.gitlab.Checksum;
import io.millrace.sandbox.servers.Database;
import io.millrace.sandbox.servers.KafkaServer;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.kafka.clients.producer.ProducerRecord;

/** A topic of clicks. A key's clicks lie in one partition, in order, so "first" has a meaning. */
final class Topic {
  static final int PARTITIONS = 4;

  final String name = Database.freshName("clicks");
  final Clicks clicks;

  private final KafkaServer server;
  private final Map<Mode, Checksum> answers = new EnumMap<>(Mode.class);

  Topic(KafkaServer server, Clicks clicks) {
    this.server = server;
    this.clicks = clicks;
    produce();
  }

  Checksum answer(Mode mode) {
    return answers.computeIfAbsent(mode, clicks::answer);
  }

  Map<String, String> env() {
    Map<String, String> env = new HashMap<>(server.env());
    env.put("KAFKA_TOPIC", name);
    return env;
  }

  private void produce() {

    var failure = new AtomicReference<Exception>();
    try (var producer = server.producer()) {
      for (int number = 0; number < clicks.sizeWithTail(); number++) {
        Clicks.Click click = clicks.get(number);
        int partition = Math.floorMod(click.uuid().hashCode(), PARTITIONS);
        var _ =
            producer.send(
                new ProducerRecord<>(name, partition, null, click.json()),
                (sent, e) -> failure.compareAndSet(null, e));
      }
    }
    if (failure.get() != null) {
      throw new IllegalStateException("Kafka: " + failure.get().getMessage(), failure.get());
    }
  }
}
