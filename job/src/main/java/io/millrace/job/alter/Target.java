package io.millrace.job.alter;

import io.millrace.connectors.clickhouse.server.Change;
import io.millrace.connectors.clickhouse.server.ClickHouseSql;
import io.millrace.connectors.kafka.feed.KafkaFeed;
import io.millrace.connectors.postgres.catalog.PostgresServer;
import io.millrace.connectors.postgres.catalog.Slot;
import io.millrace.connectors.postgres.catalog.SourceTable;
import io.millrace.connectors.postgres.feed.Feed;
import io.millrace.connectors.postgres.feed.Plan;
import io.millrace.connectors.postgres.feed.Projection;
import io.millrace.connectors.row.BadSetting;
import io.millrace.connectors.row.Column;
import io.millrace.connectors.row.Mode;
import io.millrace.connectors.row.PathColumn;
import io.millrace.connectors.row.Refusal;
import io.millrace.connectors.row.TableDefinition;
import io.millrace.connectors.row.type.Names;
import io.millrace.job.pipeline.Pipeline;
import io.millrace.job.streams.catalog.EventStream;
import io.millrace.job.streams.catalog.Outlook;
import io.millrace.job.streams.catalog.StreamSettings;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** A table as the pipeline defines it, and what an alter may do to it. */
record Target(TableDefinition table) {
  /** Asks PostgreSQL, if that is the table's source. */
  static Target find(Pipeline pipeline, String name) {
    try {
      for (KafkaFeed feed : pipeline.kafkaFeeds()) {
        if (feed.name().equals(name)) {
          return new Target(feed.table().definition());
        }
      }
      StreamSettings streams = pipeline.streams();
      if (streams != null) {
        for (EventStream stream : Outlook.brief(streams).streams()) {
          if (stream.tableName().equals(name)) {
            return new Target(stream.feed().table().definition());
          }
        }
      }
      PostgresServer server = pipeline.postgres();
      Optional<Feed> feed =
          pipeline.selection().feed(name).filter(it -> it.layout().mode() == Mode.MIRROR);
      if (server != null && feed.isPresent()) {
        return mirror(server, Slot.nameFor(pipeline.name()), feed.get());
      }
    } catch (BadSetting e) {
      throw pipeline.locate(e);
    }
    throw new Refusal(
        "The pipeline \"%s\" has no table \"%s\" under `tables` or `streams`, and only those can be altered. Correct the name."
            .formatted(pipeline.name(), name));
  }

  private static Target mirror(PostgresServer server, String publication, Feed feed) {
    return server.ask(postgres -> {
      SourceTable source = Plan.describe(postgres, List.of(feed), publication).get(0);
      return new Target(new Projection(feed, source).table().definition());
    });
  }

  /** What the versions of one row share; nothing, in a table that holds each row once. */
  List<String> key() {
    return table.replacing() ? table.rowKey() : List.of();
  }

  /** Refuses a change that ClickHouse might allow, but that would part the table from the job. */
  void admit(Change change, List<String> storedColumns) {
    if (change instanceof Change.DropColumn drop) {
      requireStored(drop.column(), storedColumns);
      if (ClickHouseSql.allColumns(table).stream()
          .anyMatch(it -> it.name().equals(drop.column()))) {
        throw refuse(
            "the pipeline still fills \"%s\". Take the column out of the pipeline file and restart the job first."
                .formatted(drop.column()));
      }
      return;
    }
    if (table.layout().ruleOrPlain().partial()) {
      throw refuse(
          "it is a partial upsert, so the job's state holds its rows and would write them back. Produce a record that deletes or corrects the key.");
    }
    if (change instanceof Change.Update update) {
      for (String column : update.values().keySet()) {
        requireStored(column, storedColumns);
        if (fixedColumns().contains(column)) {
          throw refuse(
              "\"%s\" decides which row this is, where it stands or whether it counts. Delete the rows, or change them in the source."
                  .formatted(column));
        }
      }
    }
  }

  private Set<String> fixedColumns() {
    Set<String> fixed = new HashSet<>(List.of(Column.VERSION, Column.DELETED));
    fixed.addAll(table.key());
    fixed.addAll(table.readBySortKey());
    fixed.addAll(table.readByPartitionKey());
    PathColumn path = table.layout().path();
    if (path != null) {
      fixed.add(path.name());
      path.owners().forEach(owner -> fixed.add(owner.column()));
    }
    return fixed;
  }

  private void requireStored(String column, List<String> storedColumns) {
    if (!storedColumns.contains(column)) {
      throw refuse(
          "it has no column \"%s\". %s".formatted(column, Names.suggest(column, storedColumns)));
    }
  }

  private Refusal refuse(String why) {
    return Standing.cannotAlter(table.name(), why);
  }
}
