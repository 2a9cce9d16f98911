package io.millrace.sandbox.kafka;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;

class StreamsTest extends StreamJobs {
  private static final String SCHEMA =
      """
      $id: /order/%s
      type: object
      required: [meta, total]
      properties:
        $schema: {type: string}
        meta: {type: object, properties: {id: {type: string}, dt: {type: string, format: date-time}}}
        total: {type: %s}
        tags: {type: object, additionalProperties: {type: object, properties: {weight: {type: number}%s}}}
        lines: {type: array, items: {type: object, properties: {sku: {type: string}%3$s}}}
      """;
  private static final String COUNT = ", count: {type: integer}";

  @Test
  void streamsComeChangeAndGoWithoutARestartAndABrokenConfigChangesNothing() throws Exception {
    defineStreams("exclude: [{private: true}], high-volume: {large: true}");
    create(2, "eqiad.P.edit", "P_legacy", "codfw.P.job.mail");
    configure("P.edit", "'topics': ['eqiad.P.edit']");
    configure("P_legacy", "");
    configure("P.secret", "'topics': ['P'], 'private': true");
    configure("/^P[.]job[.]/", "'topic_prefixes': ['codfw.']");
    sendTo(
        "eqiad.P.edit",
        0,
        "{'meta': {'id': 'a'}, 'n': 1}",
        "{'meta': {'id': 'a'}, 'n': 2}",
        "{'n': 3}",
        "{'n': 3}");
    sendTo("P_legacy", 1, "{'n': 4}", "{'meta': {'domain': 'canary'}, 'n': 0}");
    sendTo("codfw.P.job.mail", 0, "{'n': 5}");
    assertThat(millrace("check P")).contains(named("P_edit, P_job_mail, P_legacy."));
    pipeline.start(2);
    pipeline.awaitCaughtUp();
    assertThat(select("n, datacenter from P_edit order by n"))
        .containsExactly("1 eqiad", "3 eqiad", "3 eqiad");
    assertThat(select("n, datacenter from P_legacy")).containsExactly("4 ");
    assertThat(select("n, datacenter from P_job_mail")).containsExactly("5 codfw");

    configure("P.edit", "'topics': ['eqiad.P.edit', 'codfw.P.edit'], 'large': true");
    unconfigure("P_legacy");
    pipeline.await(
        "the stream's leaving",
        () ->
            select("count() from _millrace_streams final where empty(vouched)")
                .equals(List.of("1")));
    write("streams.json", "{\"streams\": {");
    create(1, "codfw.P.edit", "codfw.P.job.purge");
    sendTo("P_legacy", 1, "{'n': 6}");
    sendTo("codfw.P.edit", 0, "{'meta': {'id': 'a'}, 'n': 7}", "{'n': 8}");
    sendTo("codfw.P.job.purge", 0, "{'n': 9}");
    pipeline.await(
        "the new topics",
        () -> select("count() from _millrace_streams final").equals(List.of("4")));
    assertThat(millrace("check P", 1)).contains("streams.json cannot be used: its JSON is broken");
    pipeline.stop();
    pipeline.start(1);
    pipeline.awaitCaughtUp();
    assertThat(select("n from P_edit where datacenter = 'codfw'")).containsExactly("8");
    assertThat(select("n from P_job_purge")).containsExactly("9");
    assertThat(select("n from P_legacy")).containsExactly("4");

    pipeline.await(
        "the lane's offsets",
        () -> topicsOfGroup("P._millrace_high_volume").contains(named("codfw.P.edit")));
    assertThat(topicsOfGroup("P._millrace_high_volume")).allMatch(it -> it.endsWith(".edit"));
    assertThat(select("count() from P_edit")).containsExactly("4");

    configure("P_legacy", "");
    configure("P-edit", "'topics': ['P']");
    pipeline.awaitCaughtUp();
    assertThat(select("n from P_legacy order by n")).containsExactly("4", "6");
    assertThat(millrace("check P", 1))
        .contains(named("would share the table P_edit, so the job does not read \"P-edit\""));
  }

  @Test
  void aCompatibleVersionAddsColumnsAndTheEventsOfAnIncompatibleOneAreLetters() throws Exception {
    defineStreams("dedup-ttl: 1d");
    configure("P", "'schema_title': 'order'");
    write("schemas/order/latest", SCHEMA.formatted("1.0.0", "integer", ""));
    send(
        0,
        "{'meta': {'dt': '2024-03-01T10:00:00Z'}, 'total': 1, 'lines': [{'sku': 'a'}], 'tags': {'x': {'weight': 0.5}}}",
        "{'meta': {}}");
    pipeline.start(2);
    pipeline.awaitCaughtUp();
    assertThat(select("_partition_id, _time from P"))
        .containsExactly("202403 2024-03-01 10:00:00.000");

    write(
        "schemas/order/latest",
        SCHEMA.formatted("1.1.0", "integer", COUNT) + "  note: {type: string}");
    pipeline.await(
        "the new column",
        () -> !select("1 from system.columns where table = 'P' and name = 'note'").isEmpty());
    send(
        1,
        "{'$schema': '/order/1.1.0', 'total': 2, 'note': 'hi', 'lines': [{'sku': 'b', 'count': 3}]}");
    write("schemas/order/latest", SCHEMA.formatted("2.0.0", "string", COUNT));
    pipeline.await(
        "the refusal",
        () -> !select("1 from _millrace_streams where definition like '%2.0.0%'").isEmpty());
    assertThat(millrace("check P", 1))
        .contains("/order/2.0.0 is incompatible, as the field total was Int64 and is now String");
    send(2, "{'$schema': '/order/2.0.0', 'total': '3'}");
    pipeline.awaitCaughtUp();
    assertThat(select("total, ifNull(note, '-'), lines, tags from P order by total"))
        .containsExactly("1 - [('a',NULL)] {'x':(0.5,NULL)}", "2 hi [('b',3)] {}");
    assertThat(millrace("dead-letters list P"))
        .contains("the schema /order/2.0.0 is incompatible", "total");

    write("schemas/order/latest", SCHEMA.formatted("2.0.0", "integer", COUNT));
    pipeline.await(
        "the mended schema",
        () -> select("1 from _millrace_streams final where definition like '%is now%'").isEmpty());
    assertThat(millrace("dead-letters replay P")).isEqualTo(named("P: 1 taken, 1 still dead."));
    assertThat(select("total from P order by total")).containsExactly("1", "2", "3");
  }

  @Test
  void subtasksThatInferOtherTypesAtOnceLoseNothingThroughACrashAndARewind() throws Exception {
    defineStreams("max-columns: 12");
    configure("P", "");
    List<String> values = List.of("7", "'seven'", "[7]", "7.5");
    pipeline.start(3);
    for (int round = 0; round < 4; round++) {
      for (int partition = 0; partition < 4; partition++) {
        send(
            partition,
            "{'meta': {'id': '%d-%d'}, 'f%1$d': %s}"
                .formatted(round, partition, values.get((round + partition) % 4)));
      }
      if (round == 1) {
        pipeline.awaitCaughtUp();
      } else if (round == 2) {
        pipeline.crash();
        pipeline.start(2);
      }
    }
    pipeline.awaitCaughtUp();
    assertEachEventHasItsValue(values);
    pipeline.stop();

    millrace("rewind P --to start");
    pipeline.startFrom(null, 1);
    pipeline.awaitCaughtUp();
    assertEachEventHasItsValue(values);
  }

  @Test
  void namesStayNamesAndAStreamInTroubleStopsNoOther() throws Exception {
    defineStreams("");
    create(1, "P_typed", "P_gap", "P_dropped");
    configure("P", "");
    configure("P_typed", "'schema_title': 'odd'");
    configure("P_dropped", "");
    configure("P_gap", "");
    write(
        "schemas/odd/latest.yaml",
        """
        properties:
          a: {type: array, items: {properties: {size0: {type: integer}, '1': {type: integer}}}}
          b: {type: object, additionalProperties: {properties: {keys: {type: integer}, $x-y: {type: integer}, 'NULL': {type: integer}}}}
        """);
    // A partition that has never been read has no offset yet, and so could have no gap.
    sendTo("P_gap", 0, "{'n': 0}");
    pipeline.start(1);
    pipeline.awaitCaughtUp();
    pipeline.stop();
    unconfigure("P_dropped");
    sendTo("P_gap", 0, "{'n': 1}", "{'n': 2}");
    admin
        .deleteRecords(
            Map.of(new TopicPartition(named("P_gap"), 0), RecordsToDelete.beforeOffset(2)))
        .all()
        .get();
    send(
        0,
        "{'_row_exists': 1, '_block_number': 2, '': 3, 'a`; --': 4, 'a.b': 5, 'a': {'b': 6}, '_time': 7, '1': 8}");
    sendTo("P_typed", 0, "{'a': [{'size0': 1}], 'b': {'k': {'$x-y': 2}}}");
    pipeline.start(1);
    pipeline.await(
        "the others' rows",
        () ->
            select("count() from P_typed").equals(List.of("1"))
                && select("count() from P").equals(List.of("1")));
    assertThat(
            select("* except (_time, datacenter, meta_id, _extra, _version, _deleted) from P")
                .get(0)
                .split(" "))
        .containsExactlyInAnyOrder("1", "2", "3", "4", "5", "6", "7", "8");
    assertThat(select("1 from P_typed where a[1] like '%size0%' and b['k'].`$x-y` = 2")).hasSize(1);
    assertThat(select("n from P_gap")).containsExactly("0");
    pipeline.stop();

    pipeline.clickHouse().execute(named("drop table P_dropped"));
    configure("P_dropped", "");
    millrace("resync P " + named("P_gap") + " --accept-gap");
    pipeline.start(1);
    pipeline.awaitCaughtUp();
    assertThat(select("n from P_gap")).containsExactlyInAnyOrder("0", "2");
    assertThat(millrace("check P", 1))
        .contains(named("its table P_dropped was dropped in ClickHouse"));

    pipeline.stop();
    for (String stream : List.of("P_typed", "P_gap", "P_dropped")) {
      unconfigure(stream);
    }
    millrace("rewind P --to start");
    configure("P_typed", "'schema_title': 'odd'");
    assertThat(millrace("check P", 1))
        .contains(named("its table P_typed has rows from before a rewind"));
    pipeline.clickHouse().execute(named("drop table P_typed"));
    pipeline.startFrom(null, 1);
    pipeline.awaitCaughtUp();
    assertThat(select("count() from P_typed")).containsExactly("1");
  }

  private List<String> topicsOfGroup(String group) throws Exception {
    return admin
        .listConsumerGroupOffsets(named(group))
        .partitionsToOffsetAndMetadata()
        .get()
        .keySet()
        .stream()
        .map(TopicPartition::topic)
        .toList();
  }

  private void assertEachEventHasItsValue(List<String> values) {
    List<String> columns = select("name from system.columns where table = 'P' and name like 'f%'");
    assertThat(columns).hasSize(11);
    String held =
        columns.stream()
            .map(it -> "replaceOne(ifNull(toString(%s), ''), '[]', '')".formatted(it))
            .collect(joining(" || "));
    List<String> expected = new ArrayList<>();
    for (int event = 0; event < 16; event++) {
      expected.add(
          "%d-%d %s"
              .formatted(
                  event / 4, event % 4, values.get((event / 4 + event % 4) % 4).replace("'", "")));
    }
    assertThat(
            select(
                "meta_id, "
                    + held
                    + " || arrayStringConcat(mapValues(_extra)) from P order by meta_id"))
        .isEqualTo(expected);
  }
}
