package io.millrace.job.streams.completeness;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.primitives.Longs;
import io.millrace.connectors.kafka.server.KafkaClients;
import io.millrace.connectors.kafka.server.Partitions;
import io.millrace.connectors.kafka.source.Fetched;
import io.millrace.job.streams.catalog.EventStream;
import io.millrace.job.streams.catalog.StreamSettings;
import io.millrace.job.streams.schema.CanaryEvent;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.ApiException;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Sends a canary to every partition four times a period. Its header has the time for which it
 * vouches: that of the survey which listed the partitions, less the grace. So whatever was in a
 * partition at that time comes before it.
 */
public final class Canaries {
  private static final Logger LOG = LoggerFactory.getLogger(Canaries.class);
  private static final int PER_PERIOD = 4;
  private static final Duration PATIENCE = Duration.ofSeconds(3);
  private static final long PAUSE_MILLIS = 50;

  private final StreamSettings settings;

  /**
   * The partitions that have had this turn's canary, and the missing topics that were asked for.
   */
  private final Set<TopicPartition> served = ConcurrentHashMap.newKeySet();

  private final Set<String> askedFor = new HashSet<>();
  private long turn = -1;

  public Canaries(StreamSettings settings) {
    this.settings = settings;
  }

  /** Others send canaries too, whose times prove nothing to this pipeline. */
  private static String header(String pipeline) {
    return "millrace.canary." + pipeline;
  }

  /** The position in a table's marks that has the newest canary of a partition. */
  static String position(TopicPartition partition) {
    return "canary " + Partitions.nameOf(partition);
  }

  /** The positions that the canaries among some records reach. */
  public static Map<String, Long> reached(String pipeline, Fetched fetched) {
    String name = header(pipeline);
    Map<String, Long> positions = new HashMap<>();
    for (TopicPartition partition : fetched.positions().keySet()) {
      for (ConsumerRecord<byte[], byte[]> record : fetched.records().records(partition)) {
        Header header = record.headers().lastHeader(name);
        Long time =
            header == null || header.value() == null
                ? null
                : Longs.tryParse(new String(header.value(), UTF_8));
        if (time != null) {
          positions.merge(position(partition), time, Math::max);
        }
      }
    }
    return positions;
  }

  /** A turn begins as soon as a canary can vouch for the period that has ended. */
  private long turnAt(long millis) {
    return (millis - settings.grace().toMillis()) / (settings.period().toMillis() / PER_PERIOD);
  }

  public boolean areDue(long millis) {
    return turnAt(millis) != turn;
  }

  /** Sends those that this turn still lacks. What fails is tried again at the next call. */
  public void send(List<EventStream> streams, long surveyMillis) throws InterruptedException {
    if (areDue(surveyMillis)) {
      turn = turnAt(surveyMillis);
      served.clear();
      askedFor.clear();
    }
    Map<TopicPartition, String> templates = new HashMap<>();
    for (EventStream stream : streams) {
      String template = stream.canary();
      if (template != null) {
        stream.topicPartitions().stream()
            .filter(partition -> !served.contains(partition))
            .forEach(partition -> templates.put(partition, template));
      }
    }
    List<String> missing =
        streams.stream()
            .filter(stream -> stream.canary() != null)
            .flatMap(stream -> stream.missingTopics().stream())
            .filter(askedFor::add)
            .toList();
    if (!templates.isEmpty() || !missing.isEmpty()) {
      deliver(
          templates,
          missing,
          TimeUnit.MILLISECONDS.toSeconds(surveyMillis - settings.grace().toMillis()));
    }
  }

  private void deliver(Map<TopicPartition, String> templates, List<String> missing, long vouched)
      throws InterruptedException {
    Map<String, String> failures = new ConcurrentSkipListMap<>();
    KafkaProducer<byte[], byte[]> producer =
        KafkaClients.producer(settings.kafka(), settings.pipeline() + ".canaries");
    try {
      // A broker that creates topics on first use creates the missing ones for this.
      Set<String> unknown = new HashSet<>(missing);
      templates.keySet().forEach(partition -> unknown.add(partition.topic()));
      awaitMetadata(producer, unknown);
      templates.forEach((partition, template) -> {
        var unused =
            producer.send(
                canary(partition, template, vouched),
                (stored, failure) -> {
                  if (failure == null) {
                    served.add(partition);
                  } else {
                    failures.put(partition.topic(), failure.getClass().getSimpleName());
                  }
                });
      });
    } finally {
      producer.close(PATIENCE);
    }
    if (!failures.isEmpty()) {
      LOG.warn(
          "These topics took no canary, so their periods stay open: {}. The job needs Write on them.",
          failures);
    }
  }

  /** Waits for all topics at once, so that those which are missing cost one wait in all. */
  private static void awaitMetadata(KafkaProducer<?, ?> producer, Set<String> unknown)
      throws InterruptedException {
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    while (!unknown.isEmpty() && System.nanoTime() - deadline < 0) {
      unknown.removeIf(topic -> isAnswered(producer, topic));
      Thread.sleep(PAUSE_MILLIS);
    }
  }

  private static boolean isAnswered(KafkaProducer<?, ?> producer, String topic) {
    try {
      producer.partitionsFor(topic);
      return true;
    } catch (ApiException e) {
      return !(e instanceof RetriableException);
    }
  }

  /** It has a key, without which a compacted topic would refuse it. */
  private ProducerRecord<byte[], byte[]> canary(
      TopicPartition partition, String template, long vouched) {
    String name = header(settings.pipeline());
    return new ProducerRecord<>(
        partition.topic(),
        partition.partition(),
        ("{\"canary\":\"" + settings.pipeline() + "\"}").getBytes(UTF_8),
        CanaryEvent.fill(template, Instant.now().truncatedTo(ChronoUnit.MILLIS)),
        List.of(new RecordHeader(name, Long.toString(vouched).getBytes(UTF_8))));
  }
}
