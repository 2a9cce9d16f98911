package io.millrace.job.streams.schema;

import io.millrace.connectors.kafka.event.EventColumn;
import io.millrace.connectors.kafka.event.EventField;
import io.millrace.connectors.kafka.event.EventTable;
import io.millrace.connectors.row.type.ArrayType;
import io.millrace.connectors.row.type.ColumnType;
import io.millrace.connectors.row.type.ColumnTypes;
import io.millrace.connectors.row.type.MapType;
import io.millrace.connectors.row.type.NullableType;
import io.millrace.connectors.row.type.TupleType;
import io.millrace.job.streams.config.Unusable;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Fits a stream's table to a version of its schema. A version is compatible if every field that has
 * a column keeps its type. It may add and remove fields, and make required ones optional.
 */
public final class Evolution {
  private Evolution() {}

  /**
   * The table with the version's fields, or else as it was, with the version among the rejected.
   */
  public static EventTable follow(EventTable table, EventSchema schema) {
    Map<String, String> rejected = new TreeMap<>(table.rejected());
    List<EventColumn> columns = table.columns();
    try {
      columns = columns(table, schema.fields());
      rejected.remove(schema.id());
    } catch (Unusable e) {
      rejected.put(schema.id(), e.getMessage());
    }
    return new EventTable(table.name(), columns, table.ttlMillis(), 0, schema.id(), rejected);
  }

  private static List<EventColumn> columns(EventTable table, List<EventField> fields)
      throws Unusable {
    Map<List<String>, EventField> left = new LinkedHashMap<>();
    fields.forEach(field -> left.put(field.path(), field));
    left.remove(EventTable.ID.path());
    List<EventColumn> columns = new ArrayList<>();
    for (EventColumn column : table.columns()) {
      EventField field = left.get(column.path());
      if (field != null
          && (column.declared() || Types.nullable(field.type()).equals(column.type()))) {
        left.remove(column.path());
        String type =
            join(ColumnTypes.parse(column.type()), ColumnTypes.parse(field.type()), column.path());
        columns.add(new EventColumn(column.name(), column.path(), type, true));
      } else {
        checkNesting(column, fields);
        columns.add(
            new EventColumn(
                column.name(), column.path(), Types.nullable(column.type()), column.declared()));
      }
    }
    // Stored rows and older events lack a field that comes later, even if it is required.
    boolean isNew = table.version().isEmpty() && table.mostColumns() == 0;
    for (EventField field : left.values()) {
      String type = isNew ? field.type() : Types.nullable(field.type());
      columns.add(new EventColumn(EventTable.nameFor(field, columns), field.path(), type, true));
    }
    return List.copyOf(columns);
  }

  private static void checkNesting(EventColumn column, List<EventField> fields) throws Unusable {
    for (EventField field : fields) {
      int common = Math.min(field.path().size(), column.path().size());
      if (column.declared()
          && !column.equals(EventTable.ID)
          && field.path().subList(0, common).equals(column.path().subList(0, common))) {
        boolean wasObject = common < column.path().size();
        throw changed(
            column.path().subList(0, common),
            wasObject ? "an object" : column.type(),
            wasObject ? field.type() : "an object");
      }
    }
  }

  /** The type that holds the values of both. */
  private static String join(ColumnType was, ColumnType now, List<String> path) throws Unusable {
    if (was instanceof ArrayType before && now instanceof ArrayType after) {
      return "Array(" + join(before.element(), after.element(), path) + ")";
    } else if (was instanceof MapType before && now instanceof MapType after) {
      return "Map(String, " + join(before.value(), after.value(), path) + ")";
    } else if (was instanceof TupleType before && now instanceof TupleType after) {
      return joinTuples(before, after, path);
    } else if (!was.notNull().name().equals(now.notNull().name())) {
      throw changed(path, was.notNull().name(), now.notNull().name());
    }
    return (was instanceof NullableType ? was : now).name();
  }

  private static String joinTuples(TupleType was, TupleType now, List<String> path)
      throws Unusable {
    Map<String, String> elements = new LinkedHashMap<>();
    for (int i = 0; i < was.names().size(); i++) {
      elements.put(was.names().get(i), was.elements().get(i).name());
    }
    for (int i = 0; i < now.names().size(); i++) {
      String name = now.names().get(i);
      int old = was.names().indexOf(name);
      ColumnType type = now.elements().get(i);
      List<String> below = Stream.concat(path.stream(), Stream.of(name)).toList();
      elements.put(name, old < 0 ? type.name() : join(was.elements().get(old), type, below));
    }
    return Types.tuple(elements);
  }

  private static Unusable changed(List<String> path, String was, String now) {
    return new Unusable(
        "the field %s was %s and is now %s".formatted(EventField.spell(path), was, now));
  }
}
