package io.millrace.job.streams.config;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.Reader;
import java.io.StringWriter;
import java.nio.charset.CharacterCodingException;
import java.util.Collection;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.YamlUnicodeReader;
import org.snakeyaml.engine.v2.api.lowlevel.Parse;
import org.snakeyaml.engine.v2.events.CollectionEndEvent;
import org.snakeyaml.engine.v2.events.CollectionStartEvent;
import org.snakeyaml.engine.v2.events.Event;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.schema.CoreSchema;

/** Turns JSON or YAML into a tree of bounded size. */
public final class Documents {
  private static final int DEEPEST = 64;
  private static final int MOST_VALUES = 500_000;
  private static final ObjectMapper JSON =
      new ObjectMapper(
              JsonFactory.builder()
                  .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
                  .streamReadConstraints(
                      StreamReadConstraints.builder().maxNestingDepth(DEEPEST).build())
                  .build())
          .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

  private int values;

  private Documents() {}

  /** Reads an object. A text that begins with a brace is JSON, and any other is YAML. */
  public static JsonNode parse(byte[] bytes) throws Unusable {
    StringWriter text = new StringWriter();
    try (Reader reader = new YamlUnicodeReader(new ByteArrayInputStream(bytes))) {
      reader.transferTo(text);
      String all = text.toString();
      JsonNode root = all.stripLeading().startsWith("{") ? JSON.readTree(all) : yaml(all);
      if (!root.isObject()) {
        throw new Unusable("it is not a JSON or YAML object");
      }
      return root;
    } catch (CharacterCodingException e) {
      throw new Unusable("it is not UTF-8 text");
    } catch (JsonProcessingException e) {
      String line = e.getLocation() == null ? "" : " in line " + e.getLocation().getLineNr();
      throw new Unusable(
          "its JSON is broken" + line + ": " + e.getOriginalMessage().replaceFirst(" ?[:(].*", ""));
    } catch (IOException | YamlEngineException e) {
      throw new Unusable("its YAML is broken: " + String.valueOf(e.getMessage()).strip());
    }
  }

  private static JsonNode yaml(String text) throws Unusable {
    LoadSettings settings =
        LoadSettings.builder()
            .setSchema(new CoreSchema())
            .setCodePointLimit(Integer.MAX_VALUE)
            .setBufferSize(text.length() + 1)
            .build();
    // The loader recurses, so the depth is measured before it runs.
    int depth = 0;
    for (Event event : new Parse(settings).parseString(text)) {
      depth +=
          event instanceof CollectionStartEvent ? 1 : event instanceof CollectionEndEvent ? -1 : 0;
      checkDepth(depth);
    }
    Object root = new Load(settings).loadFromString(text);
    new Documents().measure(root, 0);
    return root == null ? JSON.nullNode() : JSON.valueToTree(root);
  }

  /** Walks through every alias. */
  private void measure(@Nullable Object value, int depth) throws Unusable {
    checkDepth(depth);
    values += value instanceof String text ? 1 + text.length() / 100 : 1;
    if (values > MOST_VALUES) {
      throw new Unusable(
          "with its aliases written out it has more than " + MOST_VALUES + " values");
    }
    if (value instanceof Map<?, ?> map) {
      for (Map.Entry<?, ?> entry : map.entrySet()) {
        if (entry.getKey() == null
            || entry.getKey() instanceof Collection
            || entry.getKey() instanceof Map) {
          throw new Unusable("it has a key that is not a name");
        }
        measure(entry.getValue(), depth + 1);
      }
    } else if (value instanceof Collection<?> items) {
      for (Object item : items) {
        measure(item, depth + 1);
      }
    }
  }

  private static void checkDepth(int depth) throws Unusable {
    if (depth > DEEPEST) {
      throw new Unusable("it is nested more than " + DEEPEST + " deep");
    }
  }
}
