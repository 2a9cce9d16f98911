package io.millrace.sandbox.soak;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.collect.Multisets;
import io.millrace.connectors.row.DeadLetters;
import io.millrace.sandbox.servers.ClickHouseDatabase;
import io.millrace.sandbox.servers.PostgresDatabase;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;

/** Compares every table of the soak, row by row, with what PostgreSQL and the topic hold. */
final class Audit {
  private static final ObjectMapper JSON = new ObjectMapper();

  private final PostgresDatabase source;
  private final ClickHouseDatabase target;
  private final List<Finding> findings = new ArrayList<>();

  /** A row that is doubled is unexpected; one that is misplaced is also missing. */
  record Finding(String table, long rows, long missing, long unexpected) {
    boolean isEqual() {
      return missing == 0 && unexpected == 0;
    }
  }

  record View(long number, long visitor, long project) {}

  private Audit(PostgresDatabase source, ClickHouseDatabase target) {
    this.source = source;
    this.target = target;
  }

  static List<Finding> run(PostgresDatabase source, String brokers, ClickHouseDatabase target) {
    Audit audit = new Audit(source, target);
    audit.mirror("events", "id, project_id, action, path", "events_with_paths");
    audit.mirror("projects", "id, name, project_namespace_id", "projects");
    audit.mirror("namespace_paths", "id, path", "namespace_paths");
    audit.mirror("project_paths", "id, path", "project_paths");
    audit.views(records(brokers));
    return audit.findings;
  }

  private void mirror(String table, String columns, String from) {
    compare(
        table,
        "select %s from %s final settings do_not_merge_across_partitions_select_final = 1"
            .formatted(columns, table),
        source.rows("select " + columns + " from " + from));
  }

  private void views(List<String> records) {
    List<View> views = new ArrayList<>();
    List<List<String>> letters = new ArrayList<>();
    for (String record : records) {
      try {
        views.add(JSON.readValue(record, View.class));
      } catch (JsonProcessingException e) {
        Stream.of("all_views", "first_views", "last_views", "placed_views")
            .forEach(table -> letters.add(List.of(table, record)));
      }
    }
    Map<Long, View> first = new HashMap<>();
    Map<Long, View> last = new HashMap<>();
    views.forEach(view -> first.putIfAbsent(view.visitor(), view));
    views.forEach(view -> last.put(view.visitor(), view));
    Map<String, String> paths = new HashMap<>();
    source
        .rows("select id, path from project_paths")
        .forEach(row -> paths.put(row.get(0), row.get(1)));
    compare("all_views", "select number, visitor from all_views", rows(views, View::visitor));
    compare(
        "first_views",
        "select number, visitor from first_views",
        rows(first.values(), View::visitor));
    compare(
        "last_views",
        "select number, project from last_views final",
        rows(last.values(), View::project));
    compare(
        "placed_views",
        "select number, path from placed_views final",
        rows(views, view -> paths.getOrDefault("" + view.project(), "0/")));
    compare(DeadLetters.NAME, "select table, payload from " + DeadLetters.NAME, letters);
  }

  private static List<List<String>> rows(Collection<View> views, Function<View, Object> second) {
    return views.stream()
        .map(view -> List.of("" + view.number(), second.apply(view).toString()))
        .toList();
  }

  private void compare(String table, String query, List<List<String>> expected) {
    Multiset<List<String>> wanted = HashMultiset.create(expected);
    Multiset<List<String>> found = HashMultiset.create(target.rows(query));
    findings.add(
        new Finding(
            table,
            wanted.size(),
            Multisets.difference(wanted, found).size(),
            Multisets.difference(found, wanted).size()));
  }

  /** A visitor's records share a partition, and so come in their order. */
  private static List<String> records(String brokers) {
    try (var consumer =
        new KafkaConsumer<>(
            Map.<String, Object>of("bootstrap.servers", brokers, "auto.offset.reset", "earliest"),
            new StringDeserializer(),
            new StringDeserializer())) {
      consumer.assign(
          consumer.partitionsFor(Traffic.TOPIC).stream()
              .map(each -> new TopicPartition(each.topic(), each.partition()))
              .toList());
      Map<TopicPartition, Long> ends = consumer.endOffsets(consumer.assignment());
      List<String> records = new ArrayList<>();
      while (ends.entrySet().stream()
          .anyMatch(end -> consumer.position(end.getKey()) < end.getValue())) {
        consumer.poll(Duration.ofSeconds(1)).forEach(record -> records.add(record.value()));
      }
      return records;
    }
  }
}
