package io.millrace.sandbox.bench.kafka;

import static io.millrace.sandbox.bench.method.Contender.PEER;
import static io.millrace.sandbox.bench.method.Contender.STOCK;

import io.millrace.sandbox.bench.method.Workload;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The Kafka workloads, sized so that a run takes ten seconds or more on two cores. The shares are
 * chosen so that four topics serve them all.
 */
public final class KafkaWorkloads {
  private KafkaWorkloads() {}

  public static List<Workload> all() {
    Map<Long, Topic> topics = new HashMap<>();
    return List.of(
        new ReadTopic(Mode.APPEND, 15_000_000, Map.of(PEER, 40, STOCK, 40), topics),
        new ReadTopic(Mode.DEDUP, 12_500_000, Map.of(PEER, 48, STOCK, 12), topics),
        new ReadTopic(Mode.UPSERT, 12_500_000, Map.of(PEER, 48, STOCK, 12), topics));
  }
}
