package io.millrace.job.init;

import io.millrace.connectors.kafka.decode.RowObjects;
import io.millrace.connectors.kafka.decode.StatedDecimals;
import io.millrace.connectors.kafka.feed.Format;
import io.millrace.connectors.kafka.server.KafkaServer;
import io.millrace.connectors.kafka.server.TopicSample;
import io.millrace.connectors.row.Column;
import io.millrace.connectors.row.Refusal;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** Drafts a table from a sample of its topic's records. */
public final class TopicDraft {
  private static final Pattern ID = Pattern.compile("(?i)((meta|event|message)_?)?(id|uuid)");

  private final String topic;
  private final Format format;
  private final List<Map<?, ?>> rows = new ArrayList<>();
  private final List<Samples> leaves;
  private final Map<String, Samples> columns = new LinkedHashMap<>();

  private TopicDraft(
      KafkaServer server,
      String topic,
      Format format,
      List<ConsumerRecord<byte[], byte[]>> records) {
    this.topic = topic;
    this.format = format;
    RowObjects reader = new RowObjects(server, format, topic);
    List<byte[]> read = new ArrayList<>();
    for (ConsumerRecord<byte[], byte[]> record : records) {
      reader
          .read(record.value())
          .ifPresent(row -> {
            rows.add(row);
            read.add(record.value());
          });
    }
    StatedDecimals decimals = new StatedDecimals(server, format, topic, read);
    this.leaves =
        rows.isEmpty()
            ? List.of()
            : new Samples(List.of(), rows.stream(), decimals, format).leaves();
  }

  /** An entry of {@code tables} for each topic. */
  public static Draft of(KafkaServer server, List<String> topics) {
    List<String> lines = new ArrayList<>(List.of("tables:"));
    List<String> notes = new ArrayList<>();
    try {
      topics.forEach(topic -> lines.addAll(Yaml.indented(entry(server, topic, notes))));
    } catch (UncheckedIOException e) {
      throw new Refusal(e.getMessage() + " Check --schema-registry, and that it runs.");
    }
    return new Draft(lines, topics.size(), notes);
  }

  private static List<String> entry(KafkaServer server, String topic, List<String> notes) {
    List<ConsumerRecord<byte[], byte[]>> records = TopicSample.read(server, topic);
    if (records.isEmpty()) {
      throw new Refusal(
          "The topic \"%s\" does not exist, or has no record to learn from. Correct --topic, or produce some records first."
              .formatted(topic));
    }
    // Every change event is JSON too, so that format is tried last.
    for (Format format : List.of(Format.AVRO, Format.DEBEZIUM_JSON, Format.JSON)) {
      if (format != Format.AVRO || server.registry() != null) {
        TopicDraft draft = new TopicDraft(server, topic, format, records);
        if (!draft.leaves.isEmpty()) {
          if (format != Format.DEBEZIUM_JSON && draft.rows.size() < records.size()) {
            notes.add(
                "%d of the %d records sampled from %s are not objects in its format. Such records become dead letters."
                    .formatted(records.size() - draft.rows.size(), records.size(), topic));
          }
          return draft.write(
              format == Format.DEBEZIUM_JSON ? keyFields(server, records) : List.of());
        }
      }
    }
    throw new Refusal(
        "No record sampled from the topic \"%s\" is a JSON object with fields. For Avro, give --schema-registry."
            .formatted(topic));
  }

  /** Debezium keys each event by its row's primary key. */
  private static List<String> keyFields(
      KafkaServer server, List<ConsumerRecord<byte[], byte[]>> records) {
    RowObjects reader = new RowObjects(server, Format.JSON, "");
    return records.stream()
        .flatMap(record -> Stream.ofNullable(record.key()))
        .flatMap(key -> reader.read(key).stream())
        .<Map<?, ?>>map(key ->
            key.containsKey("schema") && key.get("payload") instanceof Map<?, ?> payload
                ? payload
                : key)
        .limit(1)
        .flatMap(key -> key.keySet().stream().map(String::valueOf))
        .toList();
  }

  private List<String> write(List<String> keyFields) {
    for (Samples leaf : leaves) {
      String name = String.join("_", leaf.path());
      while (columns.containsKey(name)
          || name.equals(Column.VERSION)
          || name.equals(Column.DELETED)) {
        name += "_";
      }
      columns.put(name, leaf);
    }
    List<String> key = columns.keySet().containsAll(keyFields) ? keyFields : List.of();
    Optional<String> id =
        firstAlwaysSet(each -> ID.matcher(each.getKey()).matches() && each.getValue().isUnique());
    Optional<String> time =
        key.isEmpty() ? firstAlwaysSet(each -> each.getValue().isTime()) : Optional.empty();
    List<String> lines = new ArrayList<>(List.of("kafka: " + Yaml.value(topic)));
    if (format != Format.JSON) {
      lines.add("format: " + (format == Format.AVRO ? "avro" : "debezium-json"));
    }
    if (key.isEmpty()) {
      lines.add(
          "# Every record is kept. For just the first or the last of each key, use dedup or upsert:");
      lines.add("# mode: dedup");
      lines.add("# key: " + Yaml.list(List.of(id.orElse("COLUMN"))));
    } else {
      lines.add("mode: upsert   # read it with FINAL");
      lines.add("key: " + Yaml.list(key));
    }
    lines.add(
        "columns:   # from %d records. One without a value for a column that is not Nullable is a dead letter"
            .formatted(rows.size()));
    columns.forEach((name, leaf) ->
        lines.add(
            "  "
                + leaf.column(name, unused -> key.contains(name) || time.equals(Optional.of(name)))
                    .line()));
    return Stream.concat(
            Stream.of(Yaml.key(topic.replaceAll("\\W", "_")) + ":"), Yaml.indented(lines).stream())
        .toList();
  }

  private Optional<String> firstAlwaysSet(Predicate<Map.Entry<String, Samples>> wanted) {
    return columns.entrySet().stream()
        .filter(each -> each.getValue().isAlwaysSet(rows.size()))
        .filter(wanted)
        .map(Map.Entry::getKey)
        .findFirst();
  }
}
