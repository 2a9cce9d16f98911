package io.millrace.sandbox.bench.streams;

import io.millrace.sandbox.bench.method.Bench;
import io.millrace.sandbox.launch.MillraceProcess;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;

/** How long {@code wait} takes after a burst on each of 200 streams that have caught up. */
final class ManyStreams extends StreamTrial {
  private static final List<String> STREAMS =
      IntStream.range(0, 200).mapToObj(number -> "stream_" + number).toList();
  private static final int PARTITIONS = 4;
  private static final long BURST = 100;

  private final long backlog;

  ManyStreams(Bench bench, long backlog) {
    super(bench);
    this.backlog = backlog;
  }

  @Override
  protected void prepare() {
    STREAMS.forEach(stream -> add(stream, PARTITIONS));
    send(STREAMS, backlog / STREAMS.size());
  }

  @Override
  protected void run() {
    MillraceProcess job = start();
    note =
        "the first start took %.0f s"
            .formatted(Bench.secondsOf(() -> job.awaitCaughtUp(Bench.PATIENCE)));
    send(STREAMS, BURST);
    long began = System.nanoTime();
    job.awaitCaughtUp(Bench.PATIENCE);
    delay = Duration.ofNanos(System.nanoTime() - began);
  }
}
