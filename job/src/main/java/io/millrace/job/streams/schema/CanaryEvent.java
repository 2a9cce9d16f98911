package io.millrace.job.streams.schema;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.millrace.job.streams.config.Documents;
import io.millrace.job.streams.config.Unusable;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A stream's canary: the schema's first example, or else the least that the schema requires, with
 * the envelope filled in.
 */
public final class CanaryEvent {
  private static final JsonNodeFactory NODES = JsonNodeFactory.instance;
  private static final int MOST_BYTES = 64 << 10;
  private static final Map<String, String> FORMATS =
      Map.of(
          "date-time", "2000-01-01T00:00:00Z",
          "date", "2000-01-01",
          "time", "00:00:00Z",
          "duration", "P1D",
          "uuid", "00000000-0000-4000-8000-000000000000",
          "ipv4", "192.0.2.1",
          "ipv6", "2001:db8::1",
          "email", "canary@example.org",
          "uri", "https://example.org/",
          "json-pointer", "/canary");

  /** Rules that a made-up value may break. */
  private static final List<String> BEYOND_REACH =
      List.of(
          "pattern",
          "multipleOf",
          "not",
          "if",
          "contains",
          "minProperties",
          "dependencies",
          "dependentRequired");

  private CanaryEvent() {}

  /** The template for a stream, as JSON. */
  public static String template(String stream, @Nullable EventSchema schema) throws Unusable {
    JsonNode rules = schema == null ? NODES.objectNode() : schema.root();
    JsonNode example = schema == null ? rules : valueOf(rules, "the event");
    if (!(example.deepCopy() instanceof ObjectNode event) || !allows(rules, "meta")) {
      throw new Unusable("its events have no object meta");
    }
    JsonNode metaRules = rules.path("properties").path("meta");
    if (!event.path("meta").isObject()) {
      event.set("meta", membersOf(metaRules));
    }
    ObjectNode meta = event.withObjectProperty("meta");
    if (!allows(metaRules, "domain")) {
      throw new Unusable("it does not allow meta.domain");
    }
    meta.put("domain", "canary");
    Map.of("stream", stream, "id", "", "dt", "")
        .forEach((name, value) -> {
          if (allows(metaRules, name)) {
            meta.put(name, value);
          }
        });
    if (schema != null && allows(rules, "$schema")) {
      event.put("$schema", schema.id());
    }
    if (rules.path("properties").path("dt").path("format").asText().equals("date-time")) {
      // This very value is what `fill` replaces.
      event.put("dt", FORMATS.get("date-time"));
    }
    return bounded(event).toString();
  }

  /** A canary of this moment, with an id of its own. */
  public static byte[] fill(String template, Instant now) {
    try {
      ObjectNode event = (ObjectNode) Documents.parse(template.getBytes(UTF_8));
      ObjectNode meta = event.withObjectProperty("meta");
      if (meta.has("id")) {
        meta.put("id", UUID.randomUUID().toString());
      }
      if (meta.has("dt")) {
        meta.put("dt", now.toString());
      }
      if (event.path("dt").asText().equals(FORMATS.get("date-time"))) {
        event.put("dt", now.toString());
      }
      return event.toString().getBytes(UTF_8);
    } catch (Unusable e) {
      throw new IllegalStateException(e);
    }
  }

  private static boolean allows(JsonNode object, String name) {
    return object.path("properties").has(name)
        || object.path("additionalProperties").asBoolean(true);
  }

  private static JsonNode valueOf(JsonNode schema, String name) throws Unusable {
    for (JsonNode given :
        List.of(
            schema.path("const"),
            schema.path("examples").path(0),
            schema.path("enum").path(0),
            schema.path("default"))) {
      if (!given.isMissingNode()) {
        return given;
      }
    }
    if (BEYOND_REACH.stream().anyMatch(schema::has)
        || (schema.path("uniqueItems").asBoolean() && schema.path("minItems").asInt() > 1)) {
      throw new Unusable("no value can be made up for " + name);
    }
    if (schema.has("anyOf") && !schema.has("type")) {
      return valueOf(schema.path("anyOf").path(0), name);
    }
    String kind = Types.kindOf(schema);
    return switch (kind.isEmpty()
        ? schema.path("type").path(0).asText(schema.path("type").asText())
        : kind) {
      case "object" -> membersOf(schema);
      case "array" -> itemsOf(schema, name);
      case "integer", "number" -> NODES.numberNode(numberOf(schema, name));
      case "boolean" -> NODES.booleanNode(false);
      case "null" -> NODES.nullNode();
      default -> NODES.textNode(textOf(schema));
    };
  }

  private static JsonNode membersOf(JsonNode schema) throws Unusable {
    ObjectNode object = NODES.objectNode();
    for (String name : Types.required(schema)) {
      JsonNode rules = schema.path("properties").path(name);
      // The envelope's own values take the place of these.
      boolean isId = name.equals("id") && schema.path("properties").has("stream");
      object.set(
          name,
          isId
              ? NODES.textNode("")
              : valueOf(rules.isMissingNode() ? schema.path("additionalProperties") : rules, name));
    }
    return bounded(object);
  }

  private static JsonNode itemsOf(JsonNode schema, String name) throws Unusable {
    ArrayNode array = NODES.arrayNode();
    while (array.size() < schema.path("minItems").asInt()) {
      bounded(array.add(array.isEmpty() ? valueOf(schema.path("items"), name) : array.get(0)));
    }
    return array;
  }

  private static JsonNode bounded(JsonNode value) throws Unusable {
    if (value.toString().length() > MOST_BYTES || value.size() > 1000) {
      throw new Unusable("its least event is larger than 64 KiB, or than 1000 items");
    }
    return value;
  }

  /** The whole number within the bounds that is nearest to zero. */
  private static long numberOf(JsonNode schema, String name) throws Unusable {
    double least =
        Math.max(
            Math.ceil(schema.path("minimum").asDouble(Long.MIN_VALUE)),
            Math.floor(schema.path("exclusiveMinimum").asDouble(Long.MIN_VALUE)) + 1);
    double most =
        Math.min(
            Math.floor(schema.path("maximum").asDouble(Long.MAX_VALUE)),
            Math.ceil(schema.path("exclusiveMaximum").asDouble(Long.MAX_VALUE)) - 1);
    if (least > most) {
      throw new Unusable("no value can be made up for " + name);
    }
    return (long) Math.max(least, Math.min(0, most));
  }

  private static String textOf(JsonNode schema) {
    int least = Math.min(MOST_BYTES, schema.path("minLength").asInt());
    int length =
        Math.max(
            0,
            Math.min(
                Math.max(least, "canary".length()), schema.path("maxLength").asInt(MOST_BYTES)));
    return FORMATS.getOrDefault(
        schema.path("format").asText(), "canary".repeat(length).substring(0, length));
  }
}
