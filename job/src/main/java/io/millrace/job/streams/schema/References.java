package io.millrace.job.streams.schema;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.millrace.job.streams.config.Unusable;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Writes out a schema's {@code $ref} and {@code allOf}, so that nothing else need know them. */
final class References {
  private static final int DEEPEST = 32;
  private static final int MOST_SCHEMAS = 20_000;

  /** Finds the schema that has an id. */
  interface Loader {
    JsonNode load(String id) throws Unusable;
  }

  private final Loader loader;
  private final Map<String, JsonNode> loaded = new HashMap<>();
  private final Set<JsonNode> open = Collections.newSetFromMap(new IdentityHashMap<>());
  private int schemas;

  private References(Loader loader) {
    this.loader = loader;
  }

  static JsonNode resolve(JsonNode root, Loader loader) throws Unusable {
    return new References(loader).resolve(root, root);
  }

  /** Where a schema holds itself, it takes any value. */
  private JsonNode resolve(JsonNode schema, JsonNode document) throws Unusable {
    if (!schema.isObject()) {
      return schema;
    }
    ObjectNode whole = JsonNodeFactory.instance.objectNode();
    if (!open.add(schema)) {
      return whole;
    }
    if (open.size() > DEEPEST || ++schemas > MOST_SCHEMAS) {
      throw new Unusable(
          "with its references written out it is nested more than %d deep, or has more than %d parts"
              .formatted(DEEPEST, MOST_SCHEMAS));
    }
    if (schema.path("$ref").isTextual()) {
      merge(whole, follow(schema.path("$ref").textValue(), document));
    }
    for (JsonNode part : schema.path("allOf")) {
      merge(whole, resolve(part, document));
    }
    // A fragment's examples and id are not those of the whole.
    if (!Types.kindOf(whole).isEmpty() && schema.has("allOf")) {
      whole.remove(List.of("examples", "$id"));
    }
    merge(whole, own(schema, document));
    open.remove(schema);
    return whole;
  }

  private JsonNode own(JsonNode schema, JsonNode document) throws Unusable {
    ObjectNode own = JsonNodeFactory.instance.objectNode();
    for (Map.Entry<String, JsonNode> member : schema.properties()) {
      String key = member.getKey();
      switch (key) {
        case "$ref", "allOf", "definitions", "$defs" -> {}
        case "items", "additionalProperties" -> own.set(key, resolve(member.getValue(), document));
        case "properties" -> {
          ObjectNode properties = own.putObject(key);
          for (Map.Entry<String, JsonNode> property : member.getValue().properties()) {
            properties.set(property.getKey(), resolve(property.getValue(), document));
          }
        }
        case "anyOf", "oneOf" -> {
          ArrayNode choices = own.putArray("anyOf");
          for (JsonNode choice : member.getValue()) {
            choices.add(resolve(choice, document));
          }
        }
        default -> own.set(key, member.getValue());
      }
    }
    return own;
  }

  private JsonNode follow(String reference, JsonNode document) throws Unusable {
    int hash = reference.indexOf('#');
    String id = hash < 0 ? reference : reference.substring(0, hash);
    String pointer = hash < 0 ? "" : reference.substring(hash + 1);
    if (!id.isEmpty() && !loaded.containsKey(id)) {
      loaded.put(id, loader.load(id));
    }
    JsonNode within = loaded.getOrDefault(id, document);
    if ((!pointer.isEmpty() && !pointer.startsWith("/")) || within.at(pointer).isMissingNode()) {
      throw new Unusable("its $ref " + reference + " leads nowhere");
    }
    return resolve(within.at(pointer), within);
  }

  private static void merge(ObjectNode whole, JsonNode part) {
    for (Map.Entry<String, JsonNode> member : part.properties()) {
      JsonNode before = whole.get(member.getKey());
      if (before instanceof ObjectNode object && member.getValue().isObject()) {
        ObjectNode both = object.deepCopy();
        merge(both, member.getValue());
        whole.set(member.getKey(), both);
      } else if (member.getKey().equals("required") && before instanceof ArrayNode names) {
        member.getValue().forEach(whole.putArray("required").addAll(names)::add);
      } else {
        whole.set(member.getKey(), member.getValue());
      }
    }
  }
}
