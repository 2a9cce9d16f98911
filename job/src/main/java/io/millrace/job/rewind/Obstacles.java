package io.millrace.job.rewind;

import static java.util.Objects.requireNonNull;

import io.millrace.connectors.clickhouse.commit.TableLog;
import io.millrace.connectors.clickhouse.server.LedgerRow;
import io.millrace.connectors.clickhouse.server.Rollback;
import io.millrace.connectors.kafka.feed.KafkaFeed;
import io.millrace.connectors.kafka.feed.Start;
import io.millrace.connectors.kafka.server.KafkaServer;
import io.millrace.connectors.kafka.server.Retention;
import io.millrace.connectors.row.Mode;
import io.millrace.connectors.row.Refusal;
import io.millrace.connectors.row.Table;
import io.millrace.job.pipeline.Pipeline;
import io.millrace.job.replay.Replay;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Finds what a rewind would lose for good. It changes nothing. */
final class Obstacles {
  private static final String WAY_ON =
      "Rewind to a newer savepoint; or drop the table in ClickHouse, and give it another name in the pipeline file.";

  private final Pipeline pipeline;
  private final Savepoint savepoint;
  private final Rollback rollback;

  Obstacles(Pipeline pipeline, Savepoint savepoint, Rollback rollback) {
    this.rollback = rollback;
    this.pipeline = pipeline;
    this.savepoint = savepoint;
  }

  /**
   * Refuses a savepoint that does not lie in the past of these tables.
   *
   * @param givenUp for each table and each earlier rewind's base, the epoch that it went back to
   */
  void checkHistory(Map<String, LedgerRow> ledger, Map<String, Map<String, Long>> givenUp) {
    for (TableLog.Snapshot log : savepoint.logs().values()) {
      LedgerRow then = log.committed();
      if (!then.pipeline().equals(pipeline.name())) {
        throw new Refusal(
            "The savepoint is of the pipeline \"%s\", not \"%s\". Name one of this pipeline."
                .formatted(then.pipeline(), pipeline.name()));
      }
      if (givenUp.getOrDefault(log.name(), Map.of()).entrySet().stream()
          .anyMatch(rewind ->
              then.base() < Long.parseLong(rewind.getKey()) && then.epoch() > rewind.getValue())) {
        throw new Refusal(
            "An earlier rewind went back past this savepoint, so the table \"%s\" no longer holds what it had stored. Name a savepoint from before that one's, or from after the rewind."
                .formatted(log.name()));
      }
      if (ledger.getOrDefault(log.name(), LedgerRow.none(pipeline.name(), log.name())).sequence()
          < then.sequence()) {
        throw new Refusal(
            "The table \"%s\" lacks batches that the savepoint had committed, so there is nothing to go back to. See that clickhouse.url and clickhouse.database are right, or rewind --to start."
                .formatted(log.name()));
      }
    }
  }

  /**
   * Refuses to take rows from a Kafka table unless the job will store them again.
   *
   * @param topics those that it reads now
   */
  void checkRemoval(LedgerRow now, LedgerRow anchor, List<String> topics) throws SQLException {
    String name = now.table();
    KafkaServer kafka = requireNonNull(pipeline.kafka());
    Optional<KafkaFeed> feed =
        pipeline.kafkaFeeds().stream().filter(each -> each.name().equals(name)).findAny();
    Optional<Table> then = savepoint.table(name);
    if (then.filter(table -> table.path() != null).isPresent()) {
      throw refuse(name, "it has a path, and a row that was moved no longer shows its age");
    }
    if (anchor.sequence() == 0
        && feed.filter(each -> each.start() instanceof Start.Latest).isPresent()) {
      throw refuse(name, "with `start: latest` it would not read its records again");
    }
    String replayed = Replay.position(name);
    if (then.isPresent()
        && !anchor.hasReached(Map.of(replayed, now.positions().getOrDefault(replayed, 0L)))) {
      throw refuse(name, "dead letters were replayed into it since, and they are gone");
    }
    List<String> losses = Retention.losses(kafka, anchor.positions(), now.positions());
    if (!losses.isEmpty()) {
      throw refuse(
          name, "Kafka no longer holds what would be removed (" + String.join(", ", losses) + ")");
    }
    List<String> unread =
        Retention.advanced(anchor.positions(), now.positions()).stream()
            .filter(topic -> !topics.contains(topic))
            .sorted()
            .toList();
    if (!unread.isEmpty()) {
      throw refuse(
          name,
          "it no longer reads %s, whose rows would be removed".formatted(String.join(", ", unread)),
          "Give the table its topics back, or rewind to a newer savepoint.");
    }
    if (feed.map(KafkaFeed::table).filter(Obstacles::needsOnlyLastRecords).isEmpty()) {
      List<String> compacted = Retention.compacted(kafka, now.positions());
      if (!compacted.isEmpty()) {
        throw refuse(name, compacts(compacted, "what would be removed"));
      }
    } else if (anchor.sequence() > 0) {
      // Compaction drops a delete in the end, and the row from before it would then stay for good.
      List<String> compacted = Retention.compacted(kafka, now.positions());
      if (!compacted.isEmpty() && rollback.hasTombstonesAfter(name, anchor.epoch())) {
        throw refuse(
            name,
            compacts(compacted, "the deletes since the savepoint"),
            "Rewind --to start, or to a newer savepoint.");
      }
    }
  }

  private static String compacts(List<String> topics, String needed) {
    return "Kafka compacts %s, and may no longer hold %s"
        .formatted(String.join(", ", topics), needed);
  }

  private static boolean needsOnlyLastRecords(Table table) {
    return table.mode() == Mode.UPSERT && table.rule().compare() == null && !table.rule().partial();
  }

  private static Refusal refuse(String table, String reason) {
    return refuse(table, reason, WAY_ON);
  }

  private static Refusal refuse(String table, String reason, String wayOn) {
    return new Refusal(
        "The table \"%s\" cannot be rewound: %s. Nothing was changed. %s"
            .formatted(table, reason, wayOn));
  }
}
