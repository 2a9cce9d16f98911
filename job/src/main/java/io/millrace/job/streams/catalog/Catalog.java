package io.millrace.job.streams.catalog;

import io.millrace.connectors.kafka.event.EventField;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Every stream that the job has known, by table. The enumerator alone changes it, so a table's
 * definitions form one line of descent at any parallelism.
 *
 * @param config the last good one, as JSON; empty if there has been none
 */
public record Catalog(String config, Map<String, EventStream> streams) {
  public static final Catalog EMPTY = new Catalog("", Map.of());

  public Catalog {
    streams = Collections.unmodifiableMap(new TreeMap<>(streams));
  }

  public List<EventStream> active() {
    return streams.values().stream().filter(EventStream::active).toList();
  }

  /** Gives a table columns for fields that its events have shown. */
  public Catalog grown(String table, List<EventField> fields) {
    Map<String, EventStream> all = new HashMap<>(streams);
    all.computeIfPresent(table, (name, stream) -> stream.with(stream.table().grown(fields)));
    return new Catalog(config, all);
  }

  /**
   * Takes over what ClickHouse was told after this catalog, as before a rewind: the tables that
   * have grown, and the streams that were retired. Those must be admitted anew, since a rewind that
   * disowned one has left its rows.
   */
  public Catalog adopting(List<EventStream> told) {
    Map<String, EventStream> all = new HashMap<>(streams);
    for (EventStream stream : told) {
      all.merge(
          stream.tableName(),
          stream,
          (own, other) -> {
            EventStream kept = other.active() ? own : own.retired();
            return other.table().columns().size() > own.table().columns().size()
                ? kept.with(other.table())
                : kept;
          });
    }
    return new Catalog(config, all);
  }

  /** Takes over what a survey has found. A stream that its config lacks is retired. */
  public Catalog after(Survey survey, StreamSettings settings) {
    if (survey.config().isEmpty()) {
      return this;
    }
    Map<String, EventStream> all = new HashMap<>();
    streams.forEach((table, stream) -> all.put(table, stream.retired()));
    for (Survey.Found found : survey.streams()) {
      String table = found.stream().table();
      all.put(table, found.after(streams.get(table), survey.millis(), settings));
    }
    return new Catalog(survey.config(), all);
  }

  /** Those of the survey that this catalog has taken over, and each incompatible newest schema. */
  public List<String> problems(Survey survey) {
    return Stream.concat(survey.problems().stream(), incompatibilities().stream()).toList();
  }

  private List<String> incompatibilities() {
    return active().stream()
        .filter(stream -> stream.table().rejected().containsKey(stream.table().version()))
        .map(stream ->
            "stream \"%s\": the schema %s is incompatible, as %s. Its events are dead letters. Give the field a new name in a later version, or move the producers to a new stream."
                .formatted(
                    stream.name(),
                    stream.table().version(),
                    stream.table().rejected().get(stream.table().version())))
        .toList();
  }
}
