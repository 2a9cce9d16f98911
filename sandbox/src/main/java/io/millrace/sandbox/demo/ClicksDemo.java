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
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.Future;
import org.apache.kafka.clients.producer.ProducerRecord;

/** Sends clicks whose keys are three hex digits, and shows that each key is stored once. */
final class ClicksDemo {
  private static final int CLICKS = 100_000;
  private static final int KEYS = 0x1000;
  private static final String TOPIC = "events";
  private static final String BAD_CLICK =
      "{\"uuid\":\"f00\",\"count\":\"many\",\"tsString\":\"2025-01-01T00:00:00Z\"}";
  private static final Instant FIRST_TIME = Instant.parse("2025-01-01T00:00:00Z");
  private static final Duration PATIENCE = Duration.ofMinutes(3);

  private final Sandbox sandbox;
  private final Path dir;
  private final PrintStream out;
  private final ClickHouseDatabase target;
  private final Map<String, Integer> firstCounts = new TreeMap<>();

  ClicksDemo(Sandbox sandbox, Path dir, PrintStream out) {
    this.sandbox = sandbox;
    this.dir = dir;
    this.out = out;
    this.target = sandbox.clickHouse().database("web");
  }

  /** Runs the example until all is stored, and prints nothing. */
  void run() {
    Sandbox.start(List.of(sandbox.kafka(), sandbox.clickHouse()));
    Path pipeline = dir.resolve("clicks.yaml");
    try {
      Files.writeString(pipeline, Resources.text(getClass(), "clicks.yaml"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    Map<String, String> env = new HashMap<>(sandbox.kafka().env());
    env.putAll(sandbox.clickHouse().env());
    try (var job =
        new MillraceProcess(
            pipeline, env, dir.resolve("clicks-state"), dir.resolve("clicks.log"))) {
      send();
      job.awaitCaughtUp(PATIENCE);
    }
  }

  private void send() {
    var random = new Random(1);
    List<Future<?>> sent = new ArrayList<>();
    try (var producer = sandbox.kafka().producer()) {
      sent.add(producer.send(new ProducerRecord<>(TOPIC, "f00", BAD_CLICK)));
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
        sent.add(producer.send(new ProducerRecord<>(TOPIC, uuid, click)));
      }
    }
    sent.forEach(Futures::getUnchecked);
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
        letters.stream().map(letter -> letter.get(0)).toList().equals(List.of(BAD_CLICK));
    out.printf("%nChecking ClickHouse against what was sent.%n");
    String verdict = "  %-16s %s%s%n";
    out.printf(
        verdict,
        "clicks",
        kept ? "" : "DIFFERENT from ",
        "the first of each of %,d keys".formatted(firsts.size()));
    out.printf(
        verdict, "dead letters", setAside ? "" : "DIFFERENT from ", "the bad click, untouched");
    return kept && setAside;
  }
}
