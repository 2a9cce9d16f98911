package io.millrace.sandbox.bench.kafka;

import static io.millrace.sandbox.bench.method.Contender.PEER;
import static io.millrace.sandbox.bench.method.Contender.STOCK;

import io.millrace.sandbox.bench.method.Workload;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The Kafka workloads, sized so that a run takes ten seconds or more on two cores. The shares are
 * chosen so that three topics serve them all.
 */
public final class KafkaWorkloads {
  private KafkaWorkloads() {}

  public static List<Workload> all() {
    Map<Long, Topic> topics = new HashMap<>();
    return List.of(
        new ReadTopic(Mode.APPEND, 10_000_000, Map.of(PEER, 50, STOCK, 20), topics),
        new ReadTopic(Mode.DEDUP, 5_000_000, Map.of(STOCK, 40), topics),
        new ReadTopic(Mode.UPSERT, 5_000_000, Map.of(STOCK, 40), topics));
  }
}
