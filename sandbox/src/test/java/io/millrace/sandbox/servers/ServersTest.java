package io.millrace.sandbox.servers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.connectors.row.Refusal;
import io.millrace.sandbox.SharedSandbox;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(300)
class ServersTest {
  @Test
  void postgresKeepsItsPortAndDataThroughACrash(@TempDir Path dir) {
    try (var server = new PostgresServer(dir.resolve("a folder"), Map.of("wal_level", "replica"))) {
      server.start();
      PostgresDatabase database = server.createDatabase("crash");
      database.execute("create table t (a int, b text); insert into t values (1, null)");

      server.kill();
      assertThatThrownBy(() -> database.rows("table t")).hasMessageContaining("refused");
      server.start();

      assertThat(database.rows("table t")).containsExactly(List.of("1", "NULL"));
      assertThat(database.value("show wal_level")).isEqualTo("replica");
    }
  }

  @Test
  void postgresThatCannotStartIsQuoted(@TempDir Path dir) {
    try (var server = new PostgresServer(dir, Map.of("wal_level", "sideways"))) {
      assertThatThrownBy(server::start)
          .isInstanceOf(Refusal.class)
          .hasMessageContaining("invalid value for parameter \"wal_level\"");
    }
  }

  @Test
  void postgresWantsItsPassword() {
    PostgresDatabase right = SharedSandbox.postgres().database();
    var wrong = new PostgresDatabase(right.port(), right.name(), right.user(), "guess");

    assertThat(right.value("show wal_level")).isEqualTo("logical");
    assertThatThrownBy(() -> wrong.rows("select 1"))
        .hasMessageContaining("password authentication failed");
  }

  @Test
  void clickHouseKeepsItsPortAndDataThroughACrashAndAStopWhilePaused(@TempDir Path dir) {
    try (var server = new ClickHouseServer(dir.resolve("a folder"))) {
      server.start();
      ClickHouseDatabase database = server.createDatabase("crash");
      database.execute("create table t (a Int8, b Nullable(String)) engine MergeTree order by a");
      database.execute("insert into t values (1, null)");

      server.kill();
      assertThatThrownBy(() -> database.rows("select 1")).hasMessageContaining("Connect");
      server.start();
      server.pause();
      server.restart();

      assertThat(database.rows("select * from t")).containsExactly(List.of("1", "NULL"));
    }
  }

  @Test
  void clickHouseLogsQueriesAndPartsAndKeepsOldParts() {
    ClickHouseDatabase database = SharedSandbox.clickHouse().createDatabase("logs");
    database.execute("create table t engine MergeTree order by a as select 1 a");
    database.execute("system flush logs");

    assertThat(database.number("select count() from system.part_log where database = database()"))
        .isEqualTo(1);
    assertThat(
            database.number(
                "select count() from system.query_log where current_database = database()"))
        .isPositive();
    assertThat(
            database.value(
                "select value from system.merge_tree_settings where name = 'old_parts_lifetime'"))
        .isEqualTo("480");
    assertThat(database.rows("select name from system.users order by name"))
        .containsExactly(List.of("default"), List.of("guarded"));
  }

  @Test
  void kafkaKeepsACommittedTransactionThroughACrash(@TempDir Path dir) {
    try (var server = new KafkaServer(dir)) {
      server.start();
      Map<String, Object> settings =
          Map.of(
              "bootstrap.servers", server.bootstrapServers(),
              "transactional.id", "test",
              "isolation.level", "read_committed",
              "auto.offset.reset", "earliest");
      try (var producer =
          new KafkaProducer<>(settings, new StringSerializer(), new StringSerializer())) {
        producer.initTransactions();
        producer.beginTransaction();
        producer.send(new ProducerRecord<>("fresh", 3, "key", "kept"));
        producer.commitTransaction();
        assertThat(producer.partitionsFor("fresh")).hasSize(4);
      }
      // A commit returns before its marker is written, and a lone broker killed then can lose it.
      assertThat(firstValues(settings)).containsExactly("kept");

      server.kill();
      server.start();

      assertThat(firstValues(settings)).containsExactly("kept");
    }
  }

  private static List<String> firstValues(Map<String, Object> settings) {
    List<String> values = new ArrayList<>();
    try (var consumer =
        new KafkaConsumer<>(settings, new StringDeserializer(), new StringDeserializer())) {
      consumer.assign(List.of(new TopicPartition("fresh", 3)));
      while (values.isEmpty()) {
        consumer.poll(Duration.ofSeconds(1)).forEach(record -> values.add(record.value()));
      }
    }
    return values;
  }
}
