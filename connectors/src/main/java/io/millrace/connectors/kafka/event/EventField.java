package io.millrace.connectors.kafka.event;

import static java.util.stream.Collectors.joining;

import java.io.Serializable;
import java.util.List;

/** A field of a schema or of some events, with the ClickHouse type that it needs. */
public record EventField(List<String> path, String type) implements Serializable {
  /** The path as it is shown and stored: with dots between the names, and {@code \.} within. */
  public static String spell(List<String> path) {
    return path.stream()
        .map(name -> name.replace("\\", "\\\\").replace(".", "\\."))
        .collect(joining("."));
  }
}
