package io.millrace.sandbox.bench.streams;

import io.millrace.sandbox.bench.method.Bench;
import io.millrace.sandbox.bench.method.Contender;
import io.millrace.sandbox.bench.method.Result;
import io.millrace.sandbox.bench.method.Workload;
import io.millrace.sandbox.servers.Sandbox;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;

/** The workloads of streams. Each is a delay, and no baseline does the same work. */
public final class StreamWorkloads {
  private StreamWorkloads() {}

  public static List<Workload> all() {
    return List.of(
        new Delay("streams-lanes", 5_000_000, Lanes::new),
        new Delay("streams-200", 1_000_000, ManyStreams::new));
  }

  private record Delay(String name, long backlog, BiFunction<Bench, Long, StreamTrial> trials)
      implements Workload {
    @Override
    public List<Contender> contenders() {
      return List.of(Contender.MILLRACE);
    }

    @Override
    public Result measure(Contender contender, Bench bench) {
      Sandbox.start(List.of(bench.sandbox().kafka(), bench.sandbox().clickHouse()));
      List<Double> seconds = new ArrayList<>();
      List<String> notes = new ArrayList<>();
      while (seconds.size() < bench.runs()) {
        try (StreamTrial trial = trials.apply(bench, bench.scaled(backlog))) {
          trial.timeAndCheck();
          seconds.add(trial.delay.toMillis() / 1e3);
          notes.add(trial.note);
        }
      }
      return Result.ofDelay(name, contender, bench.scaled(backlog), seconds, notes);
    }
  }
}
