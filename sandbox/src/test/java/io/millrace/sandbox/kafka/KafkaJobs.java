package io.millrace.sandbox.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.sandbox.job.Command;
import io.millrace.sandbox.job.TestPipeline;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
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
    admin = Topics.admin();
    admin.createTopics(List.of(new NewTopic(topic, 4, (short) 1))).all().get();
    // What is sent in one call then reaches the job in one poll, unless it is large.
    producer = Topics.producer(Map.of("linger.ms", "10000", "compression.type", "zstd"));
  }

  @AfterEach
  void close() throws Exception {
    producer.close();
    admin.close();
    pipeline.close();
  }

  /** Writes the pipeline file, with the topic in place of TOPIC. */
  void define(String yaml) throws IOException {
    pipeline.define(Topics.section() + yaml.replace("TOPIC", topic));
  }

  /** Sends JSON that is written with single quotes. */
  void send(int partition, String... values) {
    Stream.of(values)
        .forEach(it ->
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
    Command.Result result =
        Command.hereWithoutErrors(
            Stream.of(words.split(" "))
                .map(it -> it.equals("P") ? pipeline.file().toString() : it)
                .toArray());
    assertThat(result.status()).as(result::output).isEqualTo(status);
    return result.output().strip();
  }
}
