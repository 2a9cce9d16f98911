package io.millrace.job.streams.schema;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import io.millrace.connectors.kafka.event.EventField;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The ClickHouse types for a JSON Schema that has no references. */
final class Types {
  private static final Map<String, String> SCALARS =
      Map.of("integer", "Int64", "number", "Float64", "boolean", "Bool");
  private static final Map<String, String> FORMATS =
      Map.of(
          "date-time", "DateTime64(6, 'UTC')",
          "date", "Date32",
          "uuid", "UUID",
          "ipv4", "IPv4",
          "ipv6", "IPv6");
  private static final Pattern ELEMENT = Pattern.compile("(?!null$|size\\d+$|\\d)[\\w$-]+");

  private Types() {}

  /** Nested objects are flattened. A field can be NULL unless it and all around it are required. */
  static List<EventField> fieldsOf(JsonNode schema) {
    List<EventField> fields = new ArrayList<>();
    addMembers(schema, List.of(), UnaryOperator.identity(), fields);
    return fields;
  }

  private static void addMembers(
      JsonNode object, List<String> path, UnaryOperator<String> outer, List<EventField> fields) {
    for (Map.Entry<String, JsonNode> property : object.path("properties").properties()) {
      List<String> below = Stream.concat(path.stream(), Stream.of(property.getKey())).toList();
      JsonNode schema = sole(property.getValue());
      UnaryOperator<String> presence =
          required(object).contains(property.getKey()) && !takesNull(property.getValue())
              ? outer
              : Types::nullable;
      if (isRecord(schema)) {
        addMembers(schema, below, presence, fields);
      } else {
        fields.add(new EventField(below, presence.apply(typeOf(schema))));
      }
    }
  }

  static List<String> required(JsonNode object) {
    return object.path("required").valueStream().map(JsonNode::asText).toList();
  }

  /** The one choice other than null, if a schema is that. */
  private static JsonNode sole(JsonNode schema) {
    List<JsonNode> choices =
        schema
            .path("anyOf")
            .valueStream()
            .filter(it -> !kinds(it).equals(List.of("null")))
            .toList();
    return choices.size() == 1 && kindOf(schema).isEmpty() ? choices.get(0) : schema;
  }

  private static List<String> kinds(JsonNode schema) {
    JsonNode type = schema.path("type");
    return (type.isTextual() ? Stream.of(type) : type.valueStream()).map(JsonNode::asText).toList();
  }

  /** The JSON type of a schema's values other than null, or empty if there is not just one. */
  static String kindOf(JsonNode schema) {
    Set<String> kinds = new HashSet<>(kinds(schema));
    kinds.remove("null");
    if (kinds.contains("number")) {
      kinds.remove("integer");
    }
    if (kinds.isEmpty() && schema.has("properties")) {
      return "object";
    }
    return kinds.size() == 1 ? kinds.iterator().next() : "";
  }

  private static boolean takesNull(JsonNode schema) {
    return kinds(schema).isEmpty()
        ? !schema.has("properties")
            && (!schema.has("anyOf")
                || schema.path("anyOf").valueStream().anyMatch(Types::takesNull))
        : kinds(schema).contains("null");
  }

  private static boolean isMap(JsonNode schema) {
    return kindOf(schema).equals("object") && !schema.path("additionalProperties").isEmpty();
  }

  private static boolean isRecord(JsonNode schema) {
    return kindOf(schema).equals("object")
        && !isMap(schema)
        && !schema.path("properties").isEmpty();
  }

  /** What has no other type is stored as its JSON text. */
  private static String typeOf(JsonNode schema) {
    String kind = kindOf(schema);
    if (kind.equals("array")) {
      return "Array(" + inner(schema.path("items")) + ")";
    } else if (isMap(schema)) {
      return "Map(String, " + inner(schema.path("additionalProperties")) + ")";
    } else if (isRecord(schema)) {
      Map<String, String> elements = new LinkedHashMap<>();
      for (Map.Entry<String, JsonNode> property : schema.path("properties").properties()) {
        elements.put(property.getKey(), nullable(typeOf(sole(property.getValue()))));
      }
      return elements.keySet().stream().allMatch(ELEMENT.asMatchPredicate())
          ? tuple(elements)
          : "String";
    }
    return kind.equals("string")
        ? FORMATS.getOrDefault(schema.path("format").asText(), "String")
        : SCALARS.getOrDefault(kind, "String");
  }

  private static String inner(JsonNode schema) {
    String type = typeOf(sole(schema));
    return takesNull(schema) ? nullable(type) : type;
  }

  static String tuple(Map<String, String> elements) {
    return elements.entrySet().stream()
        .map(element -> "`" + element.getKey() + "` " + element.getValue())
        .collect(joining(", ", "Tuple(", ")"));
  }

  /** The type for a value that may be missing. An array, a map or a tuple is then empty. */
  static String nullable(String type) {
    return type.matches("(Nullable|Array|Map|Tuple)\\(.*") ? type : "Nullable(" + type + ")";
  }
}
