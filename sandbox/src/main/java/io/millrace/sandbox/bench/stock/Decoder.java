package io.millrace.sandbox.bench.stock;

import io.millrace.sandbox.bench.stock.Records.Change;
import io.millrace.sandbox.bench.stock.Records.Event;
import io.millrace.sandbox.bench.stock.Records.Node;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.cdc.debezium.DebeziumDeserializationSchema;
import org.apache.flink.types.Either;
import org.apache.flink.util.Collector;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;

/** Reads Debezium's records field by field, which is much faster than going through JSON. */
final class Decoder implements DebeziumDeserializationSchema<Either<Change, Node>> {
  private static final long serialVersionUID = 1L;

  @Override
  public void deserialize(SourceRecord record, Collector<Either<Change, Node>> out) {
    Struct envelope = (Struct) record.value();
    String table = envelope.getStruct("source").getString("table");
    Struct row = envelope.getStruct("after");
    long id = (row == null ? envelope.getStruct("before") : row).getInt64("id");
    if (table.equals("events")) {
      out.collect(Either.Left(new Change(id, row == null ? null : event(row), 0, 0, "")));
    } else if (row != null && table.equals("projects")) {
      out.collect(Either.Right(new Node(-id, row.getInt64("project_namespace_id"), "")));
    } else if (row != null) {
      var path = new StringBuilder().append(row.getInt64("organization_id")).append('/');
      row.getArray("traversal_ids").forEach(ancestor -> path.append(ancestor).append('/'));
      out.collect(Either.Right(new Node(id, 0, path.toString())));
    }
  }

  private static Event event(Struct row) {
    return new Event(
        row.getInt64("project_id"),
        row.getInt64("group_id"),
        row.getInt64("personal_namespace_id"),
        row.getInt64("author_id"),
        row.getInt16("action"),
        row.getString("target_type"),
        row.getInt64("target_id"),
        micros(row.getString("created_at")),
        micros(row.getString("updated_at")));
  }

  private static long micros(String time) {
    return ChronoUnit.MICROS.between(Instant.EPOCH, Instant.parse(time));
  }

  @Override
  public TypeInformation<Either<Change, Node>> getProducedType() {
    return Types.EITHER(Types.POJO(Change.class), Types.POJO(Node.class));
  }
}
