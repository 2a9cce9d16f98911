package io.millrace.job.init;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.millrace.connectors.row.type.Names;
import io.millrace.job.pipeline.Durations;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Converts a Pinot schema and table config into a Kafka table, and names what it cannot carry over.
 */
public final class PinotDraft {
  private static final long MOST_BYTES = 4 << 20;

  private final JsonNode schema;
  private final JsonNode config;
  private final JsonNode stream;
  private final Map<String, PinotField> fields = new LinkedHashMap<>();
  private final Set<String> required = new HashSet<>();
  private final List<String> lines = new ArrayList<>();
  private final List<String> lost = new ArrayList<>();

  /** Throws {@link IllegalArgumentException} for a file that is not what it should be. */
  public PinotDraft(Path schemaFile, Path tableFile) {
    schema = read(schemaFile);
    JsonNode given = read(tableFile);
    // The controller's API wraps the config in its type.
    config = given.has("REALTIME") ? given.path("REALTIME") : given;
    JsonNode streams = config.at("/ingestionConfig/streamIngestionConfig/streamConfigMaps");
    stream = streams.isEmpty() ? config.at("/tableIndexConfig/streamConfigs") : streams.path(0);
    if (streams.size() > 1) {
      lost.add("every stream but the first. Add their topics to `kafka`");
    }
    for (String kind : List.of("dimension", "metric", "dateTime", "complex")) {
      for (JsonNode spec : schema.path(kind + "FieldSpecs")) {
        PinotField field = new PinotField(spec, lost::add);
        if (kind.equals("metric")) {
          field.defaultTo("0");
        }
        if (spec.hasNonNull("transformFunction")) {
          field.transform(spec.path("transformFunction").asText());
        }
        fields.put(field.name(), field);
      }
    }
    if (fields.isEmpty()) {
      throw new IllegalArgumentException(
          schemaFile
              + " is not a Pinot schema: it has no dimensionFieldSpecs, metricFieldSpecs or dateTimeFieldSpecs.");
    }
    if (!config.hasNonNull("tableName")) {
      throw new IllegalArgumentException(
          tableFile + " is not a Pinot table config: it has no tableName.");
    }
  }

  private static JsonNode read(Path file) {
    try {
      if (Files.size(file) > MOST_BYTES) {
        throw new IllegalArgumentException(
            file + " is larger than 4 MiB. Name one table's schema or config.");
      }
      return new ObjectMapper().readTree(Files.readAllBytes(file));
    } catch (JsonProcessingException e) {
      throw new IllegalArgumentException(
          "%s%s: this is not JSON (%s). Mend it."
              .formatted(
                  file,
                  e.getLocation() == null ? "" : ":" + e.getLocation().getLineNr(),
                  e.getOriginalMessage()),
          e);
    } catch (IOException e) {
      throw new IllegalArgumentException(
          "Cannot read " + file + ". Name a file that exists, and that you may read.", e);
    }
  }

  private static Optional<String> text(JsonNode value) {
    return Optional.of(value.asText("")).filter(text -> !text.isBlank());
  }

  /** The brokers that the config names. */
  public Optional<String> brokers() {
    return text(stream.path("stream.kafka.broker.list"));
  }

  public Optional<String> registry() {
    return text(stream.path("stream.kafka.decoder.prop.schema.registry.rest.url"));
  }

  /** With no topics given, the table reads the config's. */
  public Draft draft(List<String> topics) {
    source(topics);
    for (JsonNode transform : config.at("/ingestionConfig/transformConfigs")) {
      PinotField field = fields.get(transform.path("columnName").asText());
      if (field == null) {
        lost.add(
            "the transform of "
                + transform.path("columnName").asText()
                + ", which is not in the schema");
      } else {
        field.transform(transform.path("transformFunction").asText());
      }
    }
    Optional<PinotField> time = text(config.at("/segmentsConfig/timeColumnName")).map(this::field);
    time.ifPresent(field -> required.add(field.name()));
    List<String> key = new ArrayList<>();
    if (config.has("dedupConfig") && config.at("/dedupConfig/dedupEnabled").asBoolean(true)) {
      key.addAll(keyed("dedup"));
      dedup(config.path("dedupConfig"), time);
    } else if (config.at("/upsertConfig/mode").asText().matches("(?i)FULL|PARTIAL")) {
      key.addAll(keyed("upsert"));
      upsert(config.path("upsertConfig"), time, key);
    }
    storage(time, key);
    lines.add("columns:");
    fields.values().forEach(field -> lines.add("  " + field.column(required).line()));
    lost.addAll(PinotLeftovers.of(schema, config));
    List<String> all =
        new ArrayList<>(
            List.of(
                "tables:",
                "  "
                    + Yaml.key(
                        config.path("tableName").asText().replaceFirst("_(REALTIME|OFFLINE)$", ""))
                    + ":"));
    List<String> notes = lost.stream().map(what -> "Not carried over: " + what + ".").toList();
    notes.forEach(note -> lines.add(Yaml.comment(note)));
    all.addAll(Yaml.indented(Yaml.indented(lines)));
    return new Draft(all, 1, notes);
  }

  private PinotField field(String name) {
    PinotField field = fields.get(name);
    if (field == null) {
      throw new IllegalArgumentException(
          "Pinot's configs name the column \"%s\", which the schema lacks. %s"
              .formatted(name, Names.suggest(name, List.copyOf(fields.keySet()))));
    }
    return field;
  }

  private void source(List<String> given) {
    List<String> topics =
        given.isEmpty() ? text(stream.path("stream.kafka.topic.name")).stream().toList() : given;
    if (topics.isEmpty()) {
      throw new IllegalArgumentException("The table config names no Kafka topic. Give --topic.");
    }
    lines.add("kafka: " + Yaml.list(topics));
    String decoder = stream.path("stream.kafka.decoder.class.name").asText("JSON");
    if (decoder.contains("ConfluentSchemaRegistryAvro")) {
      lines.add("format: avro");
    } else if (!decoder.contains("JSON")) {
      lost.add("the decoder " + decoder + ". The table reads JSON");
    }
    String reset = stream.path("stream.kafka.consumer.prop.auto.offset.reset").asText("smallest");
    if (!reset.matches("(?i)smallest|earliest")) {
      lost.add(
          "auto.offset.reset: "
              + reset
              + ". The new table reads all that the topic holds, unless it is given a `start`");
    }
    if (stream.has("security.protocol")) {
      lost.add("the stream's security settings. Give them with --kafka-property");
    }
  }

  private List<String> keyed(String mode) {
    List<String> key = new ArrayList<>();
    schema.path("primaryKeyColumns").forEach(column -> key.add(field(column.asText()).name()));
    if (key.isEmpty()) {
      throw new IllegalArgumentException(
          "The table config asks for "
              + mode
              + ", and the schema has no primaryKeyColumns. Add them.");
    }
    required.addAll(key);
    key.forEach(column -> field(column).dropDefault());
    lines.add("mode: " + mode);
    lines.add("key: " + Yaml.list(key));
    if (!config
        .path(mode + "Config")
        .path("hashFunction")
        .asText("NONE")
        .equalsIgnoreCase("NONE")) {
      lines.add("hash: murmur3-128");
    }
    return key;
  }

  /** Pinot's TTL counts in the unit of its time column. */
  private void dedup(JsonNode dedup, Optional<PinotField> tableTime) {
    double ttl = dedup.path("metadataTTL").asDouble();
    Optional<PinotField> time =
        text(dedup.path("dedupTimeColumn"))
            .map(this::field)
            .or(() -> tableTime)
            .filter(PinotField::isTime);
    if (ttl > 0 && time.isEmpty()) {
      lost.add("dedupConfig.metadataTTL, as its column is not a time. Keys are kept for ever");
    } else if (ttl > 0) {
      required.add(time.get().name());
      lines.add(
          "ttl: "
              + Durations.spell(
                  Duration.ofMillis((long) Math.ceil(ttl * time.get().unit().toNanos() / 1e6))));
      lines.add("time-column: " + Yaml.value(time.get().name()));
    }
  }

  private void upsert(JsonNode upsert, Optional<PinotField> time, List<String> key) {
    if (upsert.path("comparisonColumns").size() > 1) {
      lost.add("every comparison column but the first");
    }
    if (upsert.path("metadataTTL").asDouble() > 0) {
      lost.add("upsertConfig.metadataTTL. Keys are kept for ever, on disk");
    }
    Optional<String> compare =
        text(upsert.path("comparisonColumn"))
            .or(() -> text(upsert.at("/comparisonColumns/0")))
            .map(this::field)
            .or(() -> time)
            .map(PinotField::name);
    compare.ifPresent(required::add);
    compare.ifPresent(column -> lines.add("compare: " + Yaml.value(column)));
    Optional<String> delete =
        text(upsert.path("deleteRecordColumn")).map(this::field).map(PinotField::name);
    delete.ifPresent(column -> lines.add("delete-column: " + Yaml.value(column)));
    if (upsert.path("mode").asText().equalsIgnoreCase("PARTIAL")) {
      lines.add("merge:");
      required.retainAll(Stream.concat(key.stream(), compare.stream()).toList());
      for (PinotField field : fields.values()) {
        if (!required.contains(field.name()) && !delete.equals(Optional.of(field.name()))) {
          field.dropDefault();
          String strategy =
              text(upsert.path("partialUpsertStrategies").path(field.name()))
                  .or(() -> text(upsert.path("defaultPartialUpsertStrategy")))
                  .orElse("OVERWRITE");
          lines.add(
              "  "
                  + Yaml.key(field.name())
                  + ": "
                  + Yaml.value(strategy.toLowerCase(Locale.ROOT).replace('_', '-')));
        }
      }
    }
  }

  /** In an upsert table, whose rows change, both would cost state and tombstones for each key. */
  private void storage(Optional<PinotField> time, List<String> key) {
    boolean upserts = lines.contains("mode: upsert");
    Optional<String> sorted =
        text(config.at("/tableIndexConfig/sortedColumn/0")).map(this::field).map(PinotField::name);
    if (sorted.isPresent() && upserts) {
      lost.add("sortedColumn. The table is sorted by its key");
    } else if (sorted.isPresent()) {
      lines.add(
          "order-by: "
              + Yaml.list(
                  Stream.of(sorted.stream(), time.map(PinotField::name).stream(), key.stream())
                      .flatMap(each -> each)
                      .distinct()
                      .toList()));
    }
    long count = config.at("/segmentsConfig/retentionTimeValue").asLong();
    Optional<Duration> keep =
        PinotField.unit(config.at("/segmentsConfig/retentionTimeUnit").asText())
            .filter(unused -> count > 0)
            .map(unit -> unit.multipliedBy(count));
    if (keep.isPresent() && (upserts || time.filter(PinotField::isTime).isEmpty())) {
      lost.add("the retention of " + Durations.spell(keep.get()) + ". Rows are kept for ever");
    } else if (keep.isPresent()) {
      lines.add(
          "retention: {column: %s, keep: %s}"
              .formatted(Yaml.value(time.get().name()), Durations.spell(keep.get())));
    }
  }
}
