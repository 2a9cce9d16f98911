package io.millrace.sandbox.bench.streams;

import io.millrace.sandbox.bench.method.Bench;
import io.millrace.sandbox.bench.method.Contender;
import io.millrace.sandbox.bench.method.Result;
import io.millrace.sandbox.bench.method.Workload;
import io.millrace.sandbox.launch.MillraceProcess;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** How long {@code wait} takes after a burst on each of 200 streams, in a heap of 1 GB. */
public final class ManyStreams implements Workload {
  private static final int STREAMS = 200;
  private static final int PARTITIONS = 2;
  private static final long EVENTS = 5000;
  private static final long BURST = 100;

  @Override
  public String name() {
    return "streams-200";
  }

  @Override
  public List<Contender> contenders() {
    return List.of(Contender.MILLRACE);
  }

  @Override
  public Result measure(Contender contender, Bench bench) {
    List<String> notes = new ArrayList<>();
    List<Double> seconds = bench.repeat(() -> timeBurst(bench, bench.scaled(EVENTS), notes));
    return Result.ofDelay(name(), contender, STREAMS * BURST, seconds, notes);
  }

  private static double timeBurst(Bench bench, long backlog, List<String> notes) {
    List<String> streams =
        IntStream.range(0, STREAMS).mapToObj(number -> "stream_" + number).toList();
    try (StreamRun run = new StreamRun(bench)) {
      streams.forEach(stream -> run.add(stream, PARTITIONS));
      run.createTopics();
      send(run, streams, 0, backlog);
      MillraceProcess job = run.start();
      notes.add(
          "a first start with %,d records took %.0f s"
              .formatted(
                  STREAMS * backlog, Bench.secondsOf(() -> job.awaitCaughtUp(Bench.PATIENCE))));
      send(run, streams, backlog, backlog + BURST);
      double seconds = Bench.secondsOf(() -> job.awaitCaughtUp(Bench.PATIENCE));
      streams.forEach(stream -> run.check(stream, backlog + BURST));
      return seconds;
    }
  }

  private static void send(StreamRun run, List<String> streams, long from, long to) {
    streams.forEach(
        stream -> LongStream.range(from, to).forEach(number -> run.send(stream, number)));
    run.flush();
  }
}
