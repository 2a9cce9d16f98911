package io.millrace.sandbox.bench.kafka;

import io.millrace.sandbox.bench.method.Bench;

/** ClickHouse's Kafka engine, and a materialized view. */
final class EngineIngest extends Ingest {
  private static final String QUEUE =
      """
      create table queue (%s) engine Kafka
      settings kafka_broker_list = '%s', kafka_topic_list = '%s', kafka_group_name = '%s',
               kafka_format = 'JSONEachRow', date_time_input_format = 'best_effort',
               kafka_num_consumers = 2, kafka_thread_per_consumer = 1, kafka_flush_interval_ms = 1000
      """;

  /** The lowest offset has the highest version, so merges keep a key's first click. */
  private static final String FIRST_WINS =
      "create table clicks (%s, earliness UInt64, %s) engine ReplacingMergeTree(earliness) order by uuid";

  EngineIngest(Bench bench, Topic topic, Mode mode) {
    super("peer", bench, topic, mode);
  }

  @Override
  protected void prepare() {
    if (mode == Mode.DEDUP) {
      target.execute(FIRST_WINS.formatted(COLUMNS, NEWEST));
    } else {
      createClicks(target, mode);
    }
  }

  @Override
  protected void run() {
    String brokers = bench.sandbox().kafka().bootstrapServers();
    target.execute(QUEUE.formatted(COLUMNS, brokers, topic.name, target.name()));
    String columns = mode == Mode.DEDUP ? "*, bitNot(_offset) as earliness" : "*";
    target.execute("create materialized view pump to clicks as select " + columns + " from queue");
    bench
        .sandbox()
        .clickHouse()
        .await("storing every click", Bench.PATIENCE, POLL, this::isTailReadable);
    if (mode == Mode.DEDUP) {
      target.execute("optimize table clicks final");
    }
  }
}
