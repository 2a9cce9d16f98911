package io.millrace.sandbox.bench.kafka;

import io.millrace.connectors.row.Refusal;
import io.millrace.sandbox.bench.method.Bench;
import io.millrace.sandbox.bench.method.ReadyBlocks;
import io.millrace.sandbox.servers.SideBySide;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteBufferDeserializer;

/** The limit on Kafka: two consumers that drop each record, beside an insert of ready blocks. */
final class TopicLimit extends Ingest {
  private static final String ANSWER =
      """
      select uuid, user_id, page, count, revision, clicked_at from %s.%s
      where clicked_at >= fromUnixTimestamp64Milli(%s) and clicked_at < fromUnixTimestamp64Milli(%s)
      order by %s
      """;

  private final ReadyBlocks blocks;

  TopicLimit(Bench bench, Topic topic, Mode mode, ReadyBlocks blocks) {
    super("limit", bench, topic, mode);
    this.blocks = blocks;
  }

  /** Has the peer work out the answer. */
  static ReadyBlocks readyBlocks(Bench bench, Topic topic, Mode mode) {
    try (Ingest peer = new EngineIngest(bench, topic, mode)) {
      peer.timeAndCheck();
      return new ReadyBlocks(
          bench.sandbox().clickHouse(),
          "clicks",
          database -> createClicks(database, mode),
          topic.clicks.sizeWithTail(),
          (from, before) ->
              ANSWER.formatted(
                  peer.target.name(),
                  mode.readable(),
                  Clicks.timeOf(from).toEpochMilli(),
                  Clicks.timeOf(before).toEpochMilli(),
                  mode.sortKey()));
    }
  }

  @Override
  protected void prepare() {
    createClicks(target, mode);
  }

  @Override
  protected void run() {
    SideBySide.run(List.of(() -> discard(0), () -> discard(1), () -> blocks.insertInto(target)));
  }

  private void discard(int half) {
    List<TopicPartition> partitions =
        IntStream.range(0, Topic.PARTITIONS)
            .filter(partition -> partition % 2 == half)
            .mapToObj(partition -> new TopicPartition(topic.name, partition))
            .toList();
    Map<String, Object> settings =
        Map.of(
            "bootstrap.servers", bench.sandbox().kafka().bootstrapServers(),
            "max.poll.records", 4096,
            "receive.buffer.bytes", -1);
    try (var consumer =
        new KafkaConsumer<>(settings, new ByteBufferDeserializer(), new ByteBufferDeserializer())) {
      consumer.assign(partitions);
      consumer.seekToBeginning(partitions);
      long left = consumer.endOffsets(partitions).values().stream().mapToLong(end -> end).sum();
      Instant deadline = Instant.now().plus(Bench.PATIENCE);
      while (left > 0) {
        if (Instant.now().isAfter(deadline)) {
          throw new Refusal("Kafka still had " + left + " clicks to give. See its log.");
        }
        left -= consumer.poll(POLL).count();
      }
    }
  }
}
