package io.millrace.connectors.kafka.decode;

import io.millrace.connectors.kafka.feed.FeedPlan;
import io.millrace.connectors.kafka.feed.KafkaFeed;
import io.millrace.connectors.kafka.server.KafkaServer;
import io.millrace.connectors.kafka.tape.Tape;
import io.millrace.connectors.row.Mode;
import io.millrace.connectors.row.RowsBuilder;
import io.millrace.connectors.row.Table;
import io.millrace.connectors.row.expression.Expression;
import io.millrace.connectors.row.type.BadValue;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/**
 * Turns the records of one feed into rows of version 0, on one thread.
 *
 * <p>Only an upsert table gets tombstones. One ends after the key if the delete is unconditional.
 * If the delete has a {@code compare} value, it ends after that column, and those between hold
 * blanks. A record whose {@code delete-column} is true becomes such a tombstone here.
 */
public final class RecordDecoder implements Decoder {
  /** A longer key or value is refused unread. */
  private static final int LONGEST = 16 << 20;

  /** What became of a record. */
  public enum Outcome {
    ROW,
    TOMBSTONE,
    /** It failed the filter. An upsert table that is not partial got a tombstone for its key. */
    FILTERED,
    /** It has no value, or is a delete, and the table is not an upsert table. */
    SKIPPED
  }

  private final Tape tape;
  private final RecordFields fields;
  private final Table table;
  private final RecordFormat format;
  private final ColumnReader[] columns;
  private final @Nullable Computation filter;
  private final @Nullable ColumnReader compare;
  private final @Nullable ColumnReader deleteFlag;
  private final RecordKey recordKey;

  /** The number of columns in a tombstone that has the compare value, if the table has one. */
  private final int compared;

  /** It contacts the server's schema registry when a record needs that, and nothing else. */
  public RecordDecoder(KafkaServer server, KafkaFeed feed) {
    this(server, feed, new Tape());
  }

  private RecordDecoder(KafkaServer server, KafkaFeed feed, Tape tape) {
    this(feed, RecordFormat.of(feed, server, tape), new RecordFields(tape), tape);
  }

  RecordDecoder(KafkaFeed feed, RecordFormat format, RecordFields fields, Tape tape) {
    this.tape = tape;
    this.fields = fields;
    this.format = format;
    FeedPlan plan = FeedPlan.of(feed);
    table = plan.table();
    Map<String, ColumnReader> byName = new HashMap<>();
    plan.columns().stream()
        .sorted(Comparator.comparing(column -> column.expression() != null))
        .forEachOrdered(column ->
            byName.put(
                column.name(), new ColumnReader(column, feed, format, byName, fields, tape)));
    columns =
        table.rowColumns().stream()
            .map(column -> byName.get(column.name()))
            .toArray(ColumnReader[]::new);
    Expression test = plan.filter();
    filter = test == null ? null : new Computation(test, byName, fields, tape);
    compare = byName.get(table.rule().compare());
    deleteFlag = byName.get(table.rule().deleteColumn());
    compared = compare == null ? table.keyCount() : table.indexOf(compare.plan().name()) + 1;
    recordKey = new RecordKey(Arrays.asList(columns).subList(0, table.keyCount()), fields, tape);
  }

  @Override
  public Table table() {
    return table;
  }

  @Override
  public Outcome decode(ConsumerRecord<byte[], byte[]> record, RowsBuilder rows) {
    checkLength(record.key());
    checkLength(record.value());
    tape.reset(record.key(), record.value());
    RecordFormat.Action action = RecordFormat.Action.DELETE_BY_KEY;
    if (record.value() == null) {
      fields.bindValue(Tape.ABSENT, Tape.ABSENT);
    } else {
      action = format.readValue(fields);
    }
    if (action == RecordFormat.Action.STORE) {
      fields.bindRecord(record, format);
      return store(rows);
    }
    if (action == RecordFormat.Action.NOTHING || table.mode() != Mode.UPSERT) {
      return Outcome.SKIPPED;
    }
    fields.bindRecord(record, format);
    boolean comparable;
    if (action == RecordFormat.Action.DELETE) {
      // Debezium writes zeros for the columns that the source did not log.
      comparable = compare != null && compare.isGivenAndNotZero();
    } else {
      recordKey.bind(record, format);
      comparable = compare != null && compare.isGiven();
    }
    tombstone(rows, comparable ? compared : table.keyCount());
    return Outcome.TOMBSTONE;
  }

  private static void checkLength(byte @Nullable [] bytes) {
    if (bytes != null && bytes.length > LONGEST) {
      throw new BadValue("the record has " + bytes.length + " bytes, and the limit is " + LONGEST);
    }
  }

  private Outcome store(RowsBuilder rows) {
    if (deleteFlag != null && deleteFlag.value() instanceof Boolean deleted && deleted) {
      tombstone(rows, compared);
      return Outcome.TOMBSTONE;
    }
    if (filter != null && !passes(filter)) {
      if (table.mode() == Mode.UPSERT && !table.rule().partial() && describesAKey()) {
        tombstone(rows, compared);
      }
      return Outcome.FILTERED;
    }
    rows.beginRow(0);
    try {
      for (ColumnReader column : columns) {
        column.write(rows.out());
      }
    } catch (RuntimeException e) {
      rows.abandon();
      throw e;
    }
    rows.end();
    return Outcome.ROW;
  }

  private static boolean passes(Computation filter) {
    try {
      return filter.test();
    } catch (BadValue e) {
      throw new BadValue("filter: " + e.reason());
    }
  }

  /** If not, a filtered record is of another kind, and says nothing of the table's rows. */
  private boolean describesAKey() {
    return Arrays.stream(columns, 0, table.keyCount()).allMatch(column -> column.value() != null)
        && (compare == null || compare.value() != null);
  }

  private void tombstone(RowsBuilder rows, int columnCount) {
    rows.beginTombstone(0);
    try {
      for (int column = 0; column < columnCount; column++) {
        if (column < table.keyCount() || column == columnCount - 1) {
          columns[column].write(rows.out());
        } else {
          table.type(column).writeBlank(rows.out());
        }
      }
    } catch (RuntimeException e) {
      rows.abandon();
      throw e;
    }
    rows.end();
  }
}
