package io.millrace.sandbox.bench.kafka;

import io.millrace.sandbox.bench.method.Bench;
import io.millrace.sandbox.bench.method.Trial;
import io.millrace.sandbox.servers.ClickHouseDatabase;
import java.time.Duration;

/** One tool's reading of a topic into the table {@code clicks}, in a database of its own. */
abstract class Ingest extends Trial {
  static final Duration POLL = Duration.ofMillis(50);

  static final String COLUMNS =
      "uuid UUID, user_id Int64, page String, count Int32, revision Int32, clicked_at DateTime64(3, 'UTC')";

  /** Keeps the look-out for the tail cheap in a table that is sorted by key. */
  static final String NEWEST = "index newest clicked_at type minmax";

  final Topic topic;
  final Mode mode;

  Ingest(String tool, Bench bench, Topic topic, Mode mode) {
    super(bench, bench.sandbox().clickHouse().createDatabase(tool));
    this.topic = topic;
    this.mode = mode;
  }

  @Override
  public final void check() {
    Clicks.HASH.check(target, mode.readable(), topic.answer(mode));
  }

  /** Creates the table for a tool that does not create its own, sorted as Millrace's is. */
  static void createClicks(ClickHouseDatabase database, Mode mode) {
    String table =
        switch (mode) {
          case APPEND -> "(%1$s) engine MergeTree";
          case DEDUP -> "(%s, %s) engine MergeTree";
          case UPSERT -> "(%s, %s) engine ReplacingMergeTree(revision)";
        };
    database.execute(
        "create table clicks " + table.formatted(COLUMNS, NEWEST) + " order by " + mode.sortKey());
  }

  /** A tool that keeps each partition's order has caught up once this holds. */
  final boolean isTailReadable() {
    String tail =
        "select uniqExact(uuid) from clicks where clicked_at >= fromUnixTimestamp64Milli(%s)";
    return target.number(tail.formatted(topic.clicks.startOfTail().toEpochMilli())) == Clicks.TAIL;
  }
}
