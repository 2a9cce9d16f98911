package io.millrace.sandbox.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.connectors.kafka.feed.Format;
import io.millrace.connectors.kafka.feed.KafkaFeed;
import io.millrace.connectors.kafka.feed.Start;
import io.millrace.connectors.kafka.server.KafkaCheck;
import io.millrace.connectors.kafka.server.KafkaEnds;
import io.millrace.connectors.kafka.server.KafkaServer;
import io.millrace.connectors.row.ColumnSetting;
import io.millrace.connectors.row.DeadLetters;
import io.millrace.connectors.row.Layout;
import io.millrace.connectors.row.Mode;
import io.millrace.connectors.row.Refusal;
import io.millrace.connectors.row.Secret;
import io.millrace.sandbox.servers.Database;
import io.millrace.sandbox.servers.SideBySide;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class KafkaSourceTest {
  private static final KafkaServer SERVER = Topics.server();

  private final String topic = Database.freshName("source");
  private final Admin admin = Topics.admin();
  private final KafkaProducer<String, String> producer = Topics.producer(Map.of());
  @TempDir private Path savepoints;

  @AfterEach
  void closeClients() {
    producer.close();
    admin.close();
  }

  private KafkaFeed feed(Start start) {
    List<ColumnSetting> columns = List.of(new ColumnSetting("n", "Int64", null, null, null, null));
    return new KafkaFeed(
        topic,
        List.of(topic),
        Format.JSON,
        start,
        columns,
        "n != -1",
        List.of(),
        Layout.of(Mode.APPEND));
  }

  private SourceRun run(Start start) throws Exception {
    return new SourceRun(SERVER, feed(start), 2, null, Map.of());
  }

  private ProducerRecord<String, String> record(int partition, long n) {
    return new ProducerRecord<>(topic, partition, 1000 * Math.abs(n), null, "{\"n\": " + n + "}");
  }

  private void send(int partition, long... numbers) {
    LongStream.of(numbers).forEach(n -> producer.send(record(partition, n)));
    producer.flush();
  }

  @Test
  void badFilteredAndEmptyRecordsStopNothingAndTheGroupLearnsTheOffsets() throws Exception {
    send(0, 1);
    producer.send(new ProducerRecord<>(topic, 0, "k", "{\"n\": "));
    producer.send(new ProducerRecord<>(topic, 0, "k", null));
    send(0, 2, -1);

    try (SourceRun run = run(Start.EARLIEST).caughtUp()) {
      assertThat(run.numbers()).containsExactly(1L, 2L);
      assertThat(run.values(DeadLetters.NAME, "payload")).containsExactly("{\"n\": ");
      assertThat(run.values(DeadLetters.NAME, "offset")).containsExactly(1L);
      run.until(() -> committed(0) == 5);
    }
  }

  private long committed(int partition) {
    OffsetAndMetadata offset =
        admin
            .listConsumerGroupOffsets("test." + topic)
            .partitionsToOffsetAndMetadata()
            .toCompletionStage()
            .toCompletableFuture()
            .join()
            .get(new TopicPartition(topic, partition));
    return offset == null ? -1 : offset.offset();
  }

  @Test
  void abortedRecordsAreNotStoredAndTheMarksPassThemAndTheirMarkers() throws Exception {
    send(0, 1);
    try (SourceRun run = run(Start.EARLIEST).caughtUp();
        KafkaProducer<String, String> transactional =
            Topics.producer(Map.of("transactional.id", topic))) {
      transactional.initTransactions();
      transactional.beginTransaction();
      transactional.send(record(0, 2));
      transactional.commitTransaction();
      transactional.beginTransaction();
      transactional.send(record(0, 3));
      transactional.send(record(1, 4));
      transactional.flush();
      transactional.abortTransaction();
      // Offsets: a record, a record and its marker, an aborted record and its marker.
      run.until(() ->
          KafkaEnds.toWaitFor(
                  SERVER, Map.of(feed(Start.EARLIEST).name(), feed(Start.EARLIEST).topics()))
              .get(topic)
              .equals(Map.of(topic + "/0", 5L, topic + "/1", 2L)));

      assertThat(run.caughtUp().numbers()).containsExactly(1L, 2L);
    }
  }

  @Test
  void latestSkipsWhatWasThereButAnAddedPartitionIsReadFromItsStart() throws Exception {
    send(0, 1, 2);
    try (SourceRun run = run(Start.LATEST).caughtUp()) {
      admin.createPartitions(Map.of(topic, NewPartitions.increaseTo(5))).all().get();
      send(4, 3, 4);
      send(0, 5);

      assertThat(run.caughtUp().numbers()).containsExactly(3L, 4L, 5L);
    }
  }

  @Test
  void aTimeStartsEachPartitionAtItsFirstRecordSince() throws Exception {
    send(0, 1, 5, 6);
    send(1, 2);

    try (SourceRun run = run(new Start.At(Instant.ofEpochSecond(5))).caughtUp()) {
      assertThat(run.numbers()).containsExactly(5L, 6L);
    }
  }

  @Test
  void aTopicThatComesAfterItsTableIsReadWholeEvenWithLatest() throws Exception {
    String savepoint;
    try (SourceRun run = run(Start.LATEST).caughtUp()) {
      assertThat(KafkaCheck.run(SERVER, List.of(feed(Start.LATEST))))
          .singleElement()
          .asString()
          .contains(topic, "does not exist");
      // Nothing outside the job shows that its first search for partitions has ended.
      Thread.sleep(2000);
      savepoint = run.stop(savepoints);
    }
    send(0, 1, 2);

    try (SourceRun run =
        new SourceRun(SERVER, feed(Start.LATEST), 1, savepoint, Map.of()).caughtUp()) {
      assertThat(run.numbers()).containsExactly(1L, 2L);
    }
  }

  @Test
  void aStopInMidStreamAndARescaleLoseAndRepeatNothing() throws Exception {
    int count = 200_000;
    send(0, 0);
    List<Long> read = new ArrayList<>();
    String savepoint;
    try (SourceRun run = run(Start.EARLIEST).caughtUp()) {
      CompletableFuture<Void> sending =
          SideBySide.start(
              () -> IntStream.range(1, count).forEach(n -> producer.send(record(n % 4, n))));
      run.until(() -> run.numbers().size() > 1);
      savepoint = run.stop(savepoints);
      read.addAll(run.numbers());
      sending.join();
    }
    send(3, count);

    try (SourceRun run =
        new SourceRun(SERVER, feed(Start.EARLIEST), 3, savepoint, Map.of()).caughtUp()) {
      read.addAll(run.numbers());
    }
    assertThat(read.stream().sorted().toList())
        .isEqualTo(LongStream.rangeClosed(0, count).boxed().toList());
  }

  @Test
  void deletedOffsetsStopTheJobUntilThatVeryGapIsAccepted() throws Exception {
    KafkaFeed feed = feed(Start.EARLIEST);
    send(0, 0, 1);
    String savepoint;
    try (SourceRun run = run(Start.EARLIEST).caughtUp()) {
      savepoint = run.stop(savepoints);
    }
    send(0, 2, 3, 4, 5);
    admin
        .deleteRecords(Map.of(new TopicPartition(topic, 0), RecordsToDelete.beforeOffset(5)))
        .all()
        .get();

    try (SourceRun run = new SourceRun(SERVER, feed, 1, savepoint, Map.of(topic + "/0", 4L))) {
      assertThat(run.refusal()).contains(topic + "/0 offsets 2 to 4", "resync", "--accept-gap");
    }
    try (SourceRun run =
        new SourceRun(SERVER, feed, 1, savepoint, KafkaEnds.beginnings(SERVER, feed.topics()))
            .caughtUp()) {
      assertThat(run.numbers()).containsExactly(5L);
    }
  }

  @Test
  void aPartitionThatRetentionEmptiedBeforeTheTableBeganIsNoGap() throws Exception {
    send(0, 1, 2);
    admin
        .deleteRecords(Map.of(new TopicPartition(topic, 0), RecordsToDelete.beforeOffset(2)))
        .all()
        .get();

    try (SourceRun run = run(Start.EARLIEST).caughtUp()) {
      assertThat(run.numbers()).isEmpty();
    }
  }

  @Test
  void aBrokerThatDoesNotAnswerIsRefusedInOneParagraph() throws IOException {
    try (ServerSocket silent = new ServerSocket(0, 1, InetAddress.getByName("127.0.0.1"))) {
      assertThatThrownBy(() ->
              KafkaCheck.run(
                  new KafkaServer(
                      "127.0.0.1:" + silent.getLocalPort(),
                      Map.of("default.api.timeout.ms", Secret.literal("500")),
                      null),
                  List.of(feed(Start.EARLIEST))))
          .isInstanceOf(Refusal.class)
          .hasMessageContainingAll("cannot be reached", "timeout.ms, 500", "bootstrap-servers")
          .hasMessageNotContaining("\n");
    }
  }

  @Test
  void aLoginThatTheBrokerDoesNotTakeIsRefusedWithoutItsSecret() {
    String module =
        "org.apache.kafka.common.security.plain.PlainLoginModule required username=\"me\" ";

    assertThatThrownBy(() -> checkWithLogin(module + "password=\"sesame\";"))
        .isInstanceOf(Refusal.class)
        .hasMessageContaining("refused the login")
        .hasMessageNotContaining("sesame");
    assertThatThrownBy(() -> checkWithLogin(module + "sesame;"))
        .isInstanceOf(Refusal.class)
        .hasMessageContaining("sasl.jaas.config")
        .hasMessageNotContaining("sesame")
        .hasNoCause();
  }

  private void checkWithLogin(String jaas) {
    Map<String, Secret> properties =
        Map.of(
            "security.protocol",
            Secret.literal("SASL_PLAINTEXT"),
            "sasl.mechanism",
            Secret.literal("PLAIN"),
            "sasl.jaas.config",
            Secret.literal(jaas));
    KafkaCheck.run(
        new KafkaServer(SERVER.bootstrapServers(), properties, null),
        List.of(feed(Start.EARLIEST)));
  }
}
