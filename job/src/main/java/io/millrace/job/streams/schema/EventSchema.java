package io.millrace.job.streams.schema;

import com.fasterxml.jackson.databind.JsonNode;
import io.millrace.connectors.kafka.event.EventField;
import io.millrace.connectors.row.type.ColumnTypes;
import io.millrace.job.streams.config.Unusable;
import java.util.List;

/**
 * A version of a JSON Schema, with its references written out.
 *
 * @param id its {@code $id}, which events name in {@code $schema}
 */
public record EventSchema(String id, List<EventField> fields, JsonNode root) {
  private static final int MOST_FIELDS = 1000;

  /** ClickHouse takes statements of 256 KiB. */
  private static final int LONGEST_TYPES = 64 << 10;

  static EventSchema of(JsonNode document, String title, References.Loader loader) throws Unusable {
    JsonNode root = References.resolve(document, loader);
    List<EventField> fields = Types.fieldsOf(root);
    if (fields.isEmpty() || fields.size() > MOST_FIELDS) {
      throw new Unusable(
          "it has %d fields, and needs 1 to %d".formatted(fields.size(), MOST_FIELDS));
    }
    if (fields.stream().mapToInt(field -> field.type().length()).sum() > LONGEST_TYPES) {
      throw new Unusable("its arrays and maps have more members than fit in a statement");
    }
    try {
      fields.forEach(field -> ColumnTypes.parse(field.type()));
    } catch (IllegalArgumentException e) {
      throw new Unusable("it needs a type that cannot be stored: " + e.getMessage());
    }
    return new EventSchema(document.path("$id").asText("/" + title + "/latest"), fields, root);
  }
}
