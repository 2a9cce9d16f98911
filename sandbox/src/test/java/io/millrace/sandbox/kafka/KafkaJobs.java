package io.millrace.sandbox.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.connectors.kafka.server.KafkaClients;
import io.millrace.connectors.kafka.server.KafkaServer;
import io.millrace.job.cli.Millrace;
import io.millrace.sandbox.SharedSandbox;
import io.millrace.sandbox.job.TestPipeline;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.util.List;
import java.util.Properties;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** Gives each test a pipeline, and a topic of four partitions that has the pipeline's name. */
abstract class KafkaJobs {
  TestPipeline pipeline;
  String topic;
  Admin admin;
  private KafkaProducer<String, String> producer;

  @BeforeEach
  void open() throws Exception {
    pipeline = new TestPipeline("kafka");
    topic = pipeline.name();
    Properties properties =
        KafkaClients.properties(KafkaServer.at(SharedSandbox.kafka().bootstrapServers()));
    admin = Admin.create(properties);
    admin.createTopics(List.of(new NewTopic(topic, 4, (short) 1))).all().get();
    // What is sent in one call then reaches the job in one poll, unless it is large.
    properties.setProperty("linger.ms", "10000");
    producer = new KafkaProducer<>(properties, new StringSerializer(), new StringSerializer());
  }

  @AfterEach
  void close() throws Exception {
    producer.close();
    admin.close();
    pipeline.close();
  }

  /** Writes the pipeline file, with the topic in place of TOPIC. */
  void define(String yaml) throws IOException {
    pipeline.define(
        "kafka: {bootstrap-servers: '%s'}\n".formatted(SharedSandbox.kafka().bootstrapServers())
            + yaml.replace("TOPIC", topic));
  }

  /** Sends JSON that is written with single quotes. */
  void send(int partition, String... values) {
    Stream.of(values)
        .forEach(
            it ->
                producer.send(new ProducerRecord<>(topic, partition, null, it.replace('\'', '"'))));
    producer.flush();
  }

  void send(ProducerRecord<String, String> record) {
    producer.send(record);
    producer.flush();
  }

  /** The rows of a query, each as its values with spaces between. */
  List<String> select(String query) {
    return pipeline.clickHouse().rows("select " + query).stream()
        .map(row -> String.join(" ", row))
        .toList();
  }

  /**
   * Runs a command that must succeed, with the pipeline file for P, and returns what it printed.
   */
  String millrace(String words) {
    return millrace(words, 0);
  }

  String millrace(String words, int status) {
    String[] arguments =
        Stream.of(words.split(" "))
            .map(it -> it.equals("P") ? pipeline.file().toString() : it)
            .toArray(String[]::new);
    PrintStream before = System.out;
    ByteArrayOutputStream printed = new ByteArrayOutputStream();
    System.setOut(new PrintStream(printed, true, UTF_8));
    try {
      assertThat(Millrace.execute(arguments)).as(printed::toString).isEqualTo(status);
    } finally {
      System.setOut(before);
    }
    return printed.toString(UTF_8).strip();
  }
}
