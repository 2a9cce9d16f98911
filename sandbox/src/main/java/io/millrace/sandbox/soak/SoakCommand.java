package io.millrace.sandbox.soak;

import com.google.common.base.Stopwatch;
import io.millrace.connectors.row.Refusal;
import io.millrace.sandbox.servers.Sandbox;
import io.millrace.sandbox.servers.TemporarySandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code millrace soak}. */
@Command(
    name = "soak",
    description = {
      "Kills and cuts off the job and its servers under continuous writes, and then compares every table with its source.",
      "It runs on throwaway servers, and exits 1 if a row is lost, doubled or misplaced."
    })
public final class SoakCommand implements Callable<Integer> {
  @Option(
      names = "--faults",
      paramLabel = "N",
      description = "How many (default: ${DEFAULT-VALUE}).")
  int faults = 200;

  @Option(
      names = "--seed",
      paramLabel = "N",
      description = "Repeats the faults and writes of a run, though not their timing.")
  long seed = new Random().nextInt(1_000_000);

  @Option(
      names = "--dir",
      paramLabel = "DIR",
      description = "Keeps the servers' data and all logs in this new folder.")
  @Nullable Path kept;

  @Override
  public Integer call() throws IOException {
    if (kept == null) {
      try (var temporary = new TemporarySandbox()) {
        return soak(temporary.sandbox(), temporary.dir());
      }
    }
    if (Files.exists(kept)) {
      throw new Refusal(kept + " exists. Give --dir a new folder.");
    }
    try (var sandbox = new Sandbox(Files.createDirectories(kept))) {
      return soak(sandbox, kept.toAbsolutePath());
    }
  }

  private int soak(Sandbox sandbox, Path dir) throws IOException {
    System.out.printf("%d faults, with --seed %d%n", faults, seed);
    Stopwatch clock = Stopwatch.createStarted();
    AtomicInteger count = new AtomicInteger();
    List<Audit.Finding> findings;
    try (var soak = new Soak(sandbox, dir, seed)) {
      findings =
          soak.run(
              faults,
              fault ->
                  System.out.printf(
                      "%5d s  %4d  %s%n",
                      clock.elapsed().toSeconds(), count.incrementAndGet(), fault.label()));
    }
    System.out.printf("%n%-24s %12s %9s %11s%n", "table", "rows", "missing", "unexpected");
    findings.forEach(each ->
        System.out.printf(
            "%-24s %,12d %,9d %,11d%n",
            each.table(), each.rows(), each.missing(), each.unexpected()));
    boolean equal = findings.stream().allMatch(Audit.Finding::isEqual);
    System.out.printf(
        "%nAfter %d faults, %s.%n",
        faults, equal ? "every table equals its source" : "tables DIFFER from their sources");
    return equal ? 0 : 1;
  }
}
