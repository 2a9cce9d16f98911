package io.millrace.job.streams.source;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Maps;
import io.millrace.connectors.kafka.event.EventColumn;
import io.millrace.connectors.kafka.event.EventTable;
import io.millrace.connectors.kafka.source.Fetched;
import io.millrace.connectors.kafka.source.Idleness;
import io.millrace.connectors.row.Element;
import io.millrace.connectors.row.Rows;
import io.millrace.connectors.row.Table;
import io.millrace.job.streams.catalog.Catalog;
import io.millrace.job.streams.catalog.EventStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.flink.api.connector.source.SourceEvent;
import org.apache.flink.metrics.groups.UnregisteredMetricsGroup;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class IntakeTest {
  private static final TopicPartition PARTITION = new TopicPartition("eqiad.s", 0);
  private static final List<String> VALUES =
      List.of(
          "1",
          "-7",
          "9007199254740993",
          "123456789012345678901",
          "0.5",
          "true",
          "\"x\"",
          "\"12\"",
          "[1,2]",
          "[0.5]",
          "[\"a\"]",
          "[1,\"a\"]",
          "[[1]]");

  private final List<SourceEvent> asked = new ArrayList<>();
  private final List<Element> out = new ArrayList<>();

  private static EventStream stream(EventTable table) {
    return new EventStream(
        "s", table, Map.of("eqiad.s", "eqiad"), Map.of("eqiad.s", 1), false, null, 0);
  }

  private Intake intake(EventTable table) {
    return new Intake("p", stream(table), new UnregisteredMetricsGroup(), asked::add);
  }

  private static ConsumerRecord<byte[], byte[]> record(String json) {
    return new ConsumerRecord<>(PARTITION.topic(), 0, 0, null, json.getBytes(UTF_8));
  }

  private boolean offer(Intake intake, ConsumerRecord<byte[], byte[]> record) {
    Fetched poll =
        new Fetched(
            new ConsumerRecords<>(Map.of(PARTITION, List.of(record)), Map.of()),
            Map.of(PARTITION, 1L),
            Idleness.Report.NONE);
    return intake.take(poll, Set.of(PARTITION), out::add);
  }

  /** Two readers hear of each definition late, and the limit is soon reached. */
  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3, 4, 5, 6, 7, 8})
  void everyFieldOfEveryEventIsInOneColumnOrAmongTheExtra(long seed) {
    Random random = new Random(seed);
    Catalog catalog =
        new Catalog("", Map.of("s", stream(EventTable.named("s", 1000, 10 + random.nextInt(20)))));
    List<Intake> readers = List.of(intake(tableOf(catalog)), intake(tableOf(catalog)));
    for (int event = 0; event < 100; event++) {
      Map<String, String> fields = new TreeMap<>();
      random
          .ints(3, 0, 5)
          .forEach(name -> fields.put("f" + name, VALUES.get(random.nextInt(VALUES.size()))));
      String json =
          fields.entrySet().stream()
              .map(it -> "\"" + it.getKey() + "\":" + it.getValue())
              .collect(joining(",", "{", "}"));
      Intake reader = readers.get(random.nextInt(2));
      for (int tries = 0; !offer(reader, record(json)); tries++) {
        assertThat(out).isEmpty();
        assertThat(tries).isLessThan(2);
        StreamEvents.Seen seen = (StreamEvents.Seen) asked.remove(0);
        List<EventColumn> before = tableOf(catalog).columns();
        catalog = catalog.grown(seen.table(), seen.fields());
        assertThat(tableOf(catalog).columns().subList(0, before.size())).isEqualTo(before);
        reader.redefine(stream(tableOf(catalog)));
      }
      assertThat(fieldsIn((Rows) out.get(0)))
          .as(json)
          .isEqualTo(Maps.transformValues(fields, it -> it.replace("\"", "")));
      out.clear();
    }
    assertThat(tableOf(catalog).columns()).hasSize(tableOf(catalog).mostColumns());
  }

  private static EventTable tableOf(Catalog catalog) {
    return catalog.active().get(0).table();
  }

  private static Map<String, String> fieldsIn(Rows rows) {
    Table table = rows.table();
    List<Map.Entry<?, ?>> found = new ArrayList<>();
    for (int at = rows.values(0), column = 0;
        at < rows.size();
        at = table.type(column++).skip(rows.data(), at)) {
      String name = table.rowColumns().get(column).name();
      Object value = table.type(column).read(rows.data(), at);
      if (value instanceof Map<?, ?> extra) {
        found.addAll(extra.entrySet());
      } else if (name.startsWith("f") && value != null && !List.of().equals(value)) {
        found.add(Map.entry(name.substring(0, 2), value));
      }
    }
    return found.stream()
        .collect(
            Collectors.toMap(
                it -> it.getKey().toString(),
                it -> it.getValue().toString().replaceAll("[\" ]|\\.0\\b", "")));
  }

  @Test
  void anEventOfANewerSchemaWaitsForItsColumns() {
    EventTable first = new EventTable("s", List.of(EventTable.ID), 1000, 0, "/s/1.9.0", Map.of());
    Intake intake = intake(first);
    assertThat(offer(intake, record("{\"$schema\": \"/s/1.0.0\"}"))).isTrue();
    out.clear();
    var newer = record("{\"$schema\": \"/s/1.10.0\", \"f0\": 1}");
    assertThat(offer(intake, newer)).isFalse();
    assertThat(asked).containsExactly(new StreamEvents.Outdated());
    EventColumn added = new EventColumn("f0", List.of("f0"), "Int64", true);
    intake.redefine(
        stream(new EventTable("s", List.of(EventTable.ID, added), 1000, 0, "/s/1.10.0", Map.of())));
    assertThat(offer(intake, newer)).isTrue();
    assertThat(((Rows) out.get(0)).table().indexOf("f0")).isPositive();
  }

  @Test
  void onlyThePipelinesOwnCanariesVouch() {
    Intake intake = intake(EventTable.named("s", 1000, 0));
    for (Map.Entry<String, String> header : Map.of("p", "100", "other", "200").entrySet()) {
      var canary = record("{\"meta\": {\"domain\": \"canary\"}}");
      canary.headers().add("millrace.canary." + header.getKey(), header.getValue().getBytes(UTF_8));
      assertThat(offer(intake, canary)).isTrue();
    }
    assertThat(out)
        .noneMatch(Rows.class::isInstance)
        .filteredOn(it -> it.toString().contains("canary"))
        .containsExactly(
            new Element.Mark("s", Map.of("canary eqiad.s/0", 100L)),
            new Element.Mark("_millrace_dead_letters", Map.of("s/canary eqiad.s/0", 100L)));
  }
}
