package io.millrace.sandbox.demo;

import static java.lang.System.out;

import io.millrace.sandbox.servers.ClickHouseDatabase;
import io.millrace.sandbox.servers.Server;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.apache.kafka.clients.producer.ProducerRecord;

/** Sends clicks whose keys are three hex digits, and shows that each key is stored once. */
final class ClicksDemo {
  private static final int CLICKS = 100_000;
  private static final int KEYS = 0x1000;
  private static final String TOPIC = "events";
  private static final String BAD_CLICK =
      "{\"uuid\":\"f00\",\"count\":\"many\",\"tsString\":\"2025-01-01T00:00:00Z\"}";
  private static final Instant FIRST_TIME = Instant.parse("2025-01-01T00:00:00Z");
  private final Examples examples;
  private final ClickHouseDatabase target;
  private final Map<String, Integer> firstCounts = new TreeMap<>();

  ClicksDemo(Examples examples) {
    this.examples = examples;
    this.target = examples.sandbox().clickHouse().database("web");
  }

  /** Runs the example until all is stored, and prints nothing. */
  void run() {
    Server kafka = examples.sandbox().kafka();
    examples.startServers(kafka);
    try (var job = examples.run("clicks", kafka, 2)) {
      examples.send(clicks());
      job.awaitCaughtUp(Examples.PATIENCE);
    }
  }

  private List<ProducerRecord<String, String>> clicks() {
    var random = new Random(1);
    List<ProducerRecord<String, String>> clicks = new ArrayList<>();
    clicks.add(new ProducerRecord<>(TOPIC, "f00", BAD_CLICK));
    for (int count = 0; count < CLICKS; count++) {
      String uuid = Integer.toHexString(KEYS + random.nextInt(KEYS)).substring(1);
      firstCounts.putIfAbsent(uuid, count);
      String click =
          "{\"uuid\":\""
              + uuid
              + "\",\"count\":"
              + count
              + ",\"tsString\":\""
              + FIRST_TIME.plusSeconds(count)
              + "\"}";
      clicks.add(new ProducerRecord<>(TOPIC, uuid, click));
    }
    return clicks;
  }

  /** Prints what the run left, and returns whether that is right. */
  boolean show() {
    out.printf(
        "%nMeanwhile Kafka got %,d clicks with three hex digits of key, and a bad one.%n", CLICKS);
    out.printf("%n$ millrace run examples/clicks.yaml --state-dir clicks-state%n");
    List<List<String>> rows = target.rows("select uuid, count, ts from clicks order by uuid");
    out.printf("%nClickHouse has %,d clicks, read without FINAL%n", rows.size());
    String line = "  %-4s  %6s  %s%n";
    out.printf(line, "uuid", "count", "ts");
    rows.stream().limit(3).forEach(row -> out.printf(line, row.toArray()));

    List<List<String>> letters = target.rows("select payload, reason from _millrace_dead_letters");
    out.printf("%nIn _millrace_dead_letters%n");
    letters.forEach(letter -> out.printf("  %s%n  %s%n", letter.toArray()));

    List<List<String>> firsts =
        firstCounts.entrySet().stream()
            .map(first -> List.of(first.getKey(), first.getValue().toString()))
            .toList();
    boolean kept = rows.stream().map(row -> row.subList(0, 2)).toList().equals(firsts);
    boolean setAside =
        letters.stream().map(letter -> letter.getFirst()).toList().equals(List.of(BAD_CLICK));
    out.printf("%nChecking ClickHouse against what was sent.%n");
    Examples.verdict("clicks", kept, "the first of each of %,d keys".formatted(firsts.size()));
    Examples.verdict("dead letters", setAside, "the bad click, untouched");
    return kept && setAside;
  }
}
