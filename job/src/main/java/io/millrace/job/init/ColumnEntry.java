package io.millrace.job.init;

import static java.util.stream.Collectors.joining;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One line under a Kafka table's {@code columns}. Its settings are kept as YAML. */
final class ColumnEntry {
  private final String name;
  private final String type;
  private final Map<String, String> settings = new LinkedHashMap<>();
  private String remark = "";

  ColumnEntry(String name, String type) {
    this.name = name;
    this.type = type;
  }

  ColumnEntry with(String key, @Nullable String value) {
    if (value != null) {
      settings.put(key, Yaml.value(value));
    }
    return this;
  }

  /** Reads the field at this path, which need not be said if it is just the column's name. */
  ColumnEntry from(List<String> path) {
    return path.equals(List.of(name))
        ? this
        : with("from", path.stream().map(part -> part.replace(".", "\\.")).collect(joining(".")));
  }

  ColumnEntry remark(@Nullable String text) {
    remark = text == null ? "" : "   " + Yaml.comment(text);
    return this;
  }

  String line() {
    String rest =
        settings.entrySet().stream()
            .map(each -> ", " + each.getKey() + ": " + each.getValue())
            .collect(joining());
    return Yaml.key(name)
        + ": "
        + (rest.isEmpty() ? Yaml.value(type) : "{type: " + Yaml.value(type) + rest + "}")
        + remark;
  }
}
