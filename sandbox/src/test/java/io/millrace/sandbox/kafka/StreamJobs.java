package io.millrace.sandbox.kafka;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.ProducerRecord;

/** Gives each test a stream config and schemas. In names, P stands for the pipeline's own. */
abstract class StreamJobs extends KafkaJobs {
  private final Map<String, String> entries = new TreeMap<>();

  String named(String text) {
    return text.replaceAll("\\bP(?=\\b|_)", pipeline.name());
  }

  void defineStreams(String settings) throws IOException {
    define(
        named(
            "streams: {config: streams.json, schemas: schemas, refresh: 1s, %s}\n"
                .formatted(settings)));
  }

  /** Puts a stream in the config, with settings in JSON that is written with single quotes. */
  void configure(String stream, String settings) throws IOException {
    entries.put(stream, settings);
    writeConfig();
  }

  void unconfigure(String stream) throws IOException {
    entries.remove(stream);
    writeConfig();
  }

  String config() {
    String streams =
        entries.entrySet().stream()
            .map(it -> "'%s': {%s}".formatted(it.getKey(), it.getValue()))
            .collect(joining(", "));
    return named("{'streams': {" + streams + "}}").replace('\'', '"');
  }

  void writeConfig() throws IOException {
    write("streams.json", config());
  }

  /** In one rename, so that the job never reads half of it. */
  void write(String path, String text) throws IOException {
    Path file = pipeline.dir().resolve(path);
    Files.createDirectories(file.getParent());
    Files.move(
        Files.writeString(pipeline.dir().resolve("partial"), text),
        file,
        StandardCopyOption.ATOMIC_MOVE);
  }

  void create(int partitions, String... topics) throws Exception {
    admin
        .createTopics(
            Stream.of(topics).map(it -> new NewTopic(named(it), partitions, (short) 1)).toList())
        .all()
        .get();
  }

  void sendTo(String topic, int partition, String... events) {
    Stream.of(events)
        .forEach(
            it -> send(new ProducerRecord<>(named(topic), partition, null, it.replace('\'', '"'))));
  }

  @Override
  List<String> select(String query) {
    return super.select(named(query));
  }
}
