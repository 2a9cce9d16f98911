package io.millrace.sandbox.demo;

import com.google.common.util.concurrent.Futures;
import io.millrace.sandbox.launch.MillraceProcess;
import io.millrace.sandbox.servers.Resources;
import io.millrace.sandbox.servers.Sandbox;
import io.millrace.sandbox.servers.Server;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.function.UnaryOperator;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;

/** Runs the packaged examples from a folder, on a sandbox's servers. */
record Examples(Sandbox sandbox, Path dir) {
  static final Duration PATIENCE = Duration.ofMinutes(3);

  /** Starts the source and ClickHouse, side by side. */
  void startServers(Server source) {
    Sandbox.start(List.of(source, sandbox.clickHouse()));
  }

  /** Starts the job of {@code <example>.yaml}. */
  MillraceProcess run(String example, Server source, int parallelism) {
    Map<String, String> env = new HashMap<>(source.env());
    env.putAll(sandbox.clickHouse().env());
    return new MillraceProcess(
        copy(example + ".yaml", text -> text),
        env,
        dir.resolve(example + "-state"),
        dir.resolve(example + ".log"),
        parallelism);
  }

  /** Puts a packaged file into the folder, with an edit. */
  Path copy(String name, UnaryOperator<String> edit) {
    Path file = dir.resolve(name);
    try {
      Files.createDirectories(file.getParent());
      return Files.writeString(file, edit.apply(Resources.text(getClass(), name)));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Returns once Kafka has all the records. */
  void send(List<ProducerRecord<String, String>> records) {
    List<Future<RecordMetadata>> sent;
    try (var producer = sandbox.kafka().producer()) {
      sent = records.stream().map(producer::send).toList();
    }
    sent.forEach(Futures::getUnchecked);
  }

  /** Prints whether a table holds what it should. */
  static void verdict(String table, boolean right, String expected) {
    System.out.printf("  %-16s %s%s%n", table, right ? "" : "DIFFERENT from ", expected);
  }
}
