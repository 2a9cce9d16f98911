package io.millrace.sandbox.demo;

import static java.lang.System.out;

import io.millrace.sandbox.servers.ClickHouseDatabase;
import io.millrace.sandbox.servers.Server;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.ProducerRecord;

/**
 * Adds a stream to the config of a running job, and shows a period that canaries prove complete.
 */
final class StreamsDemo {
  private static final int EDITS = 1000;
  private static final int SEARCHES = 3;
  private static final String CONFIG = "streams/config.json";
  private static final String SCHEMA = "streams/schemas/page/edit/latest.yaml";
  private static final String EDIT =
      "{\"meta\":{\"id\":\"edit-%d\",\"dt\":\"%s\"},\"page\":{\"id\":%d,\"title\":\"Page %3$d\"},\"tags\":[\"minor\"]}";
  private static final String COMPLETE =
      "select stream, start, state, rows from _millrace_completeness where state = 'complete' and rows > 0";

  private static final Duration POLL = Duration.ofMillis(250);

  private final Examples examples;
  private final ClickHouseDatabase target;

  StreamsDemo(Examples examples) {
    this.examples = examples;
    this.target = examples.sandbox().clickHouse().database("wiki");
  }

  /** Runs the example until the edits' period is complete, and prints nothing. */
  void run() {
    Server kafka = examples.sandbox().kafka();
    examples.startServers(kafka);
    examples.copy(SCHEMA, text -> text);
    examples.copy(CONFIG, text -> text);
    try (var job = examples.run("streams", kafka, 1)) {
      job.awaitCaughtUp(Examples.PATIENCE);
      examples.send(events());
      examples.copy(
          CONFIG, text -> text.replace("\"streams\": {", "\"streams\": {\"search\": {},"));
      job.awaitCaughtUp(Examples.PATIENCE);
      job.process()
          .await(
              "completing a period",
              Examples.PATIENCE,
              POLL,
              () -> !target.rows(COMPLETE).isEmpty());
    }
  }

  /** Both datacenters send every edit. Their time is a little ahead, so none can come late. */
  private static List<ProducerRecord<String, String>> events() {
    Instant time = Instant.now().plusSeconds(5);
    List<ProducerRecord<String, String>> events = new ArrayList<>();
    for (int edit = 0; edit < EDITS; edit++) {
      for (String topic : List.of("east.page.edit", "west.page.edit")) {
        events.add(new ProducerRecord<>(topic, EDIT.formatted(edit, time, edit + 1)));
      }
    }
    for (int hits = 0; hits < SEARCHES; hits++) {
      events.add(
          new ProducerRecord<>("search", "{\"query\":{\"text\":\"mill\"},\"hits\":" + hits + "}"));
    }
    return events;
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
    Examples.verdict("page_edit", once, "each edit once, and no canary");
    Examples.verdict("search", found, "each search");
    return once && found;
  }
}
