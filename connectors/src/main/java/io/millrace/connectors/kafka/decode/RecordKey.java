package io.millrace.connectors.kafka.decode;

import io.millrace.connectors.kafka.feed.ColumnPlan;
import io.millrace.connectors.kafka.tape.Field;
import io.millrace.connectors.kafka.tape.Tape;
import io.millrace.connectors.row.type.BadValue;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** Finds a table's key in the key of a record that has no row to give it. */
final class RecordKey {
  private final RecordFields fields;
  private final Tape tape;
  private final Field object = new Field();

  /** Each key column's field in a row, with the member of a key that has the column's name. */
  private final Map<Field, Field> namesakes = new LinkedHashMap<>();

  RecordKey(List<ColumnReader> keyColumns, RecordFields fields, Tape tape) {
    this.fields = fields;
    this.tape = tape;
    for (ColumnReader column : keyColumns) {
      ColumnPlan plan = column.plan();
      if (plan.expression() == null && RecordFields.isInRow(plan.path())) {
        namesakes.put(column.field(), object.member(plan.name()));
      }
    }
  }

  /** A key that is an object stands in for the row. Any other is the value of a sole key column. */
  void bind(ConsumerRecord<byte[], byte[]> record, RecordFormat format) {
    int key = format.readKey();
    if (tape.kind(key) == Tape.OBJECT) {
      fields.bindRow(key);
      object.bind(tape, key);
      namesakes.forEach((field, namesake) -> {
        if (field.token() == Tape.ABSENT) {
          field.bind(tape, namesake.token());
        }
      });
    } else if (namesakes.size() == 1) {
      namesakes
          .keySet()
          .iterator()
          .next()
          .bind(tape, key == Tape.ABSENT ? fields.addKey(record) : key);
    } else if (!namesakes.isEmpty()) {
      throw new BadValue(
          "the record has no value, and its key is not an object with the key's columns");
    }
  }
}
