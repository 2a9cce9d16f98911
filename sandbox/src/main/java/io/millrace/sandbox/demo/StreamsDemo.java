package io.millrace.sandbox.demo;

import com.google.common.util.concurrent.Futures;
import io.millrace.sandbox.launch.MillraceProcess;
import io.millrace.sandbox.servers.ClickHouseDatabase;
import io.millrace.sandbox.servers.Resources;
import io.millrace.sandbox.servers.Sandbox;
import java.io.IOException;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.ProducerRecord;

/**
 * Adds a stream to the config of a running job, and shows a period that canaries prove complete.
 */
final class StreamsDemo {
  private static final int EDITS = 1000;
  private static final int SEARCHES = 3;
  private static final String CONFIG = "streams/config.json";
  private static final List<String> FILES =
      List.of("streams.yaml", CONFIG, "streams/schemas/page/edit/latest.yaml");
  private static final String EDIT =
      "{\"meta\":{\"id\":\"edit-%d\",\"dt\":\"%s\"},\"page\":{\"id\":%d,\"title\":\"Page %3$d\"},\"tags\":[\"minor\"]}";
  private static final String COMPLETE =
      "select stream, start, state, rows from _millrace_completeness where state = 'complete' and rows > 0";
  private static final Duration PATIENCE = Duration.ofMinutes(3);
  private static final Duration POLL = Duration.ofMillis(250);

  private final Sandbox sandbox;
  private final Path dir;
  private final PrintStream out;
  private final ClickHouseDatabase target;

  StreamsDemo(Sandbox sandbox, Path dir, PrintStream out) {
    this.sandbox = sandbox;
    this.dir = dir;
    this.out = out;
    this.target = sandbox.clickHouse().database("wiki");
  }

  /** Runs the example until the edits' period is complete, and prints nothing. */
  void run() {
    Sandbox.start(List.of(sandbox.kafka(), sandbox.clickHouse()));
    FILES.forEach(name -> write(name, Resources.text(getClass(), name)));
    Map<String, String> env = new HashMap<>(sandbox.kafka().env());
    env.putAll(sandbox.clickHouse().env());
    try (var job =
        new MillraceProcess(
            dir.resolve(FILES.get(0)),
            env,
            dir.resolve("streams-state"),
            dir.resolve("streams.log"),
            1)) {
      job.awaitCaughtUp(PATIENCE);
      send();
      write(
          CONFIG,
          Resources.text(getClass(), CONFIG)
              .replace("\"streams\": {", "\"streams\": {\"search\": {},"));
      job.awaitCaughtUp(PATIENCE);
      job.process()
          .await("completing a period", PATIENCE, POLL, () -> !target.rows(COMPLETE).isEmpty());
    }
  }

  private void write(String name, String text) {
    try {
      Files.createDirectories(dir.resolve(name).getParent());
      Files.writeString(dir.resolve(name), text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Both datacenters send every edit. Their time is a little ahead, so none can come late. */
  private void send() {
    Instant time = Instant.now().plusSeconds(5);
    List<Future<?>> sent = new ArrayList<>();
    try (var producer = sandbox.kafka().producer()) {
      for (int edit = 0; edit < EDITS; edit++) {
        for (String topic : List.of("east.page.edit", "west.page.edit")) {
          sent.add(
              producer.send(new ProducerRecord<>(topic, EDIT.formatted(edit, time, edit + 1))));
        }
      }
      for (int hits = 0; hits < SEARCHES; hits++) {
        sent.add(
            producer.send(
                new ProducerRecord<>(
                    "search", "{\"query\":{\"text\":\"mill\"},\"hits\":" + hits + "}")));
      }
    }
    sent.forEach(Futures::getUnchecked);
  }

  /** Prints what the run left, and returns whether that is right. */
  boolean show() {
    out.printf("%n$ millrace run examples/streams.yaml --state-dir streams-state%n");
    out.printf(
        "%nTwo datacenters each sent the same %,d edits. Canaries prove that all have arrived%n",
        EDITS);
    List<List<String>> periods = target.rows(COMPLETE);
    periods.forEach(row -> out.printf("  %s  %s  %s  %s rows%n", row.toArray()));
    out.printf("%nThe stream \"search\" was added to the config meanwhile, with no schema%n");
    List<List<String>> searches = target.rows("select query_text, hits from search order by hits");
    String line = "  %-10s  %s%n";
    out.printf(line, "query_text", "hits");
    searches.forEach(row -> out.printf(line, row.toArray()));

    boolean once =
        target
                .rows("select count(), uniqExact(page_id) from page_edit")
                .equals(List.of(List.of("" + EDITS, "" + EDITS)))
            && periods.get(0).get(3).equals("" + EDITS);
    boolean found =
        searches.equals(
            IntStream.range(0, SEARCHES).mapToObj(hits -> List.of("mill", "" + hits)).toList());
    out.printf("%nChecking ClickHouse against what was sent.%n");
    String verdict = "  %-16s %s%s%n";
    out.printf(
        verdict, "page_edit", once ? "" : "DIFFERENT from ", "each edit once, and no canary");
    out.printf(verdict, "search", found ? "" : "DIFFERENT from ", "each search");
    return once && found;
  }
}
