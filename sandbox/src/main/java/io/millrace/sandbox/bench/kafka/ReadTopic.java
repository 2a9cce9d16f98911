package io.millrace.sandbox.bench.kafka;

import io.millrace.sandbox.bench.method.Bench;
import io.millrace.sandbox.bench.method.Contender;
import io.millrace.sandbox.bench.method.ReadyBlocks;
import io.millrace.sandbox.bench.method.Run;
import io.millrace.sandbox.bench.method.Throughput;
import io.millrace.sandbox.servers.KafkaServer;
import io.millrace.sandbox.servers.Sandbox;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;

/** A topic of JSON clicks, read from its start into a new table. */
final class ReadTopic extends Throughput {
  private final Mode mode;
  private final Map<Long, Topic> topics;

  private record Conditions(Contender contender, Mode mode, long rows) {}

  /** Reading changes nothing, so all workloads share their topics, which are kept by size. */
  ReadTopic(Mode mode, long rows, Map<Contender, Integer> percents, Map<Long, Topic> topics) {
    super("kafka-" + mode.name().toLowerCase(Locale.ROOT), rows, percents);
    this.mode = mode;
    this.topics = topics;
  }

  /** Both keyed modes start the same stages, and a tail has no repeats to tell them apart. */
  @Override
  protected Record conditions(Contender contender, long rows) {
    return new Conditions(contender, rows == 0 && mode == Mode.UPSERT ? Mode.DEDUP : mode, rows);
  }

  @Override
  protected List<Run> time(Contender contender, long rows, Bench bench) {
    KafkaServer kafka = bench.sandbox().kafka();
    Sandbox.start(List.of(kafka, bench.sandbox().clickHouse()));
    Topic topic =
        topics.computeIfAbsent(rows, n -> new Topic(kafka, new Clicks(Math.toIntExact(n))));
    return switch (contender) {
      case MILLRACE -> repeat(bench, () -> new MillraceIngest(bench, topic, mode));
      case PEER -> repeat(bench, () -> new EngineIngest(bench, topic, mode));
      case STOCK -> repeat(bench, () -> new StockIngest(bench, topic, mode));
      case LIMIT -> {
        try (ReadyBlocks blocks = TopicLimit.readyBlocks(bench, topic, mode)) {
          yield repeat(bench, () -> new TopicLimit(bench, topic, mode, blocks));
        }
      }
    };
  }

  private static List<Run> repeat(Bench bench, Supplier<Ingest> fresh) {
    return bench.repeat(() -> {
      try (Ingest ingest = fresh.get()) {
        return ingest.timeAndCheck();
      }
    });
  }
}
