package io.millrace.sandbox.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.job.resync.Resync;
import io.millrace.job.rewind.Savepoint;
import io.millrace.sandbox.SharedSandbox;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.io.FileUtils;
import org.apache.kafka.clients.admin.NewTopic;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledIfSystemProperty;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Restores the savepoints in {@code src/test/savepoints}, each beside a dump of the ClickHouse
 * database that it fits. Never change one. {@code -Dsavepoint.write=NAME} adds one.
 */
class OldSavepointTest extends KafkaJobs {
  private static final Path KEPT = Path.of("src/test/savepoints");

  /** A savepoint holds the names of its pipeline and its topics. */
  private void fillSources(String name) throws Exception {
    topic = name;
    pipeline
        .postgres()
        .execute(
            """
            create table nodes (id int primary key, parent int);
            insert into nodes values (1, null), (2, null);
            create table items (id int primary key, node int);
            insert into items values (1, 2), (2, 2)\
            """);
    Files.writeString(
        pipeline.dir().resolve("streams.json"),
        "{\"streams\": {\"seen\": {\"topics\": [\"%s\"]}}}".formatted(name));
    define(
        """
        streams: {config: streams.json}
        hierarchies: {h: {postgres: nodes, parent: parent}}
        tables:
          items: {postgres: items, %2$s}
          placed: {%1$s, %2$s}
          first: {%1$s, mode: dedup, key: word}
          last: {%1$s, mode: upsert, key: node, compare: n}
        """
            .formatted(
                "kafka: TOPIC, columns: {word: {type: String, from: meta.id}, node: Int32, n: Int32}",
                "path: {hierarchy: h, owners: [{column: node}]}"));
    Files.writeString(
        pipeline.file(),
        Files.readString(pipeline.file()).replace("name: " + pipeline.name(), "name: " + name));
    admin.createTopics(List.of(new NewTopic(name, 1, (short) 1))).all().get();
    sendEvent("a", 5);
  }

  private void sendEvent(String id, int n) {
    send(
        0,
        "{'meta': {'id': '%s', 'dt': '2026-01-01T00:00:00Z'}, 'node': 2, 'n': %d}"
            .formatted(id, n));
  }

  static String[] kept() {
    return KEPT.toFile().list();
  }

  @ParameterizedTest
  @MethodSource("kept")
  @DisabledIfSystemProperty(named = "savepoint.write", matches = ".+")
  void itsOffsetsKeysPathsAndLedgerStillHold(String name) throws Exception {
    fillSources(name);
    SharedSandbox.clickHouse()
        .database("system")
        .execute("create database " + pipeline.clickHouse().name());
    Files.readAllLines(KEPT.resolve(name).resolve("clickhouse.sql"))
        .forEach(pipeline.clickHouse()::execute);
    new Resync(pipeline.read()).newSlot();
    pipeline
        .postgres()
        .execute("update nodes set parent = 1 where id = 2; delete from items where id = 1");
    sendEvent("a", 4);
    sendEvent("b", 3);

    pipeline.startFrom(KEPT.resolve(name).resolve("savepoint"), 2);
    pipeline.awaitCaughtUp();

    assertThat(select("id, path from items final")).containsExactly("2 1/2/");
    assertThat(select("n, path from placed final"))
        .containsExactlyInAnyOrder("5 1/2/", "4 1/2/", "3 1/2/");
    assertThat(select("word, n from first")).containsExactlyInAnyOrder("a 5", "b 3");
    assertThat(select("n from last final")).containsExactly("5");
    assertThat(select("n from seen")).containsExactlyInAnyOrder("5", "3");
  }

  @Test
  @EnabledIfSystemProperty(named = "savepoint.write", matches = "\\w+")
  void write() throws Exception {
    String name = System.getProperty("savepoint.write");
    fillSources(name);
    pipeline.start(1);
    pipeline.awaitCaughtUp();
    Path savepoint = pipeline.stop();

    Path folder = Files.createDirectory(KEPT.resolve(name));
    FileUtils.copyDirectory(savepoint.toFile(), folder.resolve("savepoint").toFile());
    List<String> dump = new ArrayList<>();
    String tables =
        " from system.tables where database = currentDatabase() and engine != 'View' and name != '_millrace_pulses'";
    for (String table : select("name" + tables)) {
      dump.addAll(
          select(
              "replace(create_table_query, database || '.', '')"
                  + tables
                  + " and name = '"
                  + table
                  + "'"));
      dump.addAll(
          select(
              "'INSERT INTO %1$s VALUES ' || formatRowNoNewline('Values', *) from %1$s"
                  .formatted(table)));
    }
    Files.write(folder.resolve("clickhouse.sql"), dump);
    assertThat(Savepoint.read(folder.resolve("savepoint")).logs())
        .containsKeys("items", "placed", "first", "last", "seen");
  }
}
