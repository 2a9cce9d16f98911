package io.millrace.job.streams.config;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.Serializable;
import java.util.List;
import java.util.Map;

/**
 * Picks streams by name or by their settings in the config.
 *
 * @param settings a stream is picked if it has all the values of any one, each under a dotted path
 */
public record Selector(List<NamePattern> names, List<Map<String, String>> settings)
    implements Serializable {

  public boolean isEmpty() {
    return names.isEmpty() && settings.isEmpty();
  }

  public boolean picks(ConfiguredStream stream) {
    return names.stream().anyMatch(name -> name.matches(stream.name()))
        || settings.stream()
            .anyMatch(all ->
                all.entrySet().stream()
                    .allMatch(it -> has(stream.settings(), it.getKey(), it.getValue())));
  }

  private static boolean has(JsonNode settings, String path, String value) {
    if (settings.has(path)) {
      return settings.path(path).isValueNode() && settings.path(path).asText().equals(value);
    }
    int dot = path.indexOf('.');
    return dot > 0 && has(settings.path(path.substring(0, dot)), path.substring(dot + 1), value);
  }
}
