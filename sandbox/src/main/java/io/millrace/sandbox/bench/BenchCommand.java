package io.millrace.sandbox.bench;

import io.millrace.connectors.row.Refusal;
import io.millrace.sandbox.bench.alter.Erasure;
import io.millrace.sandbox.bench.kafka.KafkaWorkloads;
import io.millrace.sandbox.bench.method.Bench;
import io.millrace.sandbox.bench.method.Contender;
import io.millrace.sandbox.bench.method.Result;
import io.millrace.sandbox.bench.method.Workload;
import io.millrace.sandbox.bench.postgres.PostgresWorkloads;
import io.millrace.sandbox.bench.streams.StreamWorkloads;
import io.millrace.sandbox.servers.TemporarySandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;

/** {@code millrace bench}. */
@Command(
    name = "bench",
    description = "Times Millrace beside its baselines, on the same local servers and data.")
public final class BenchCommand implements Callable<Integer> {
  private static final double MAX_SCALE = 100;

  @Option(
      names = "--only",
      split = ",",
      paramLabel = "WORKLOAD",
      completionCandidates = Names.class,
      description = "Some of: ${COMPLETION-CANDIDATES}.")
  private List<String> only = new ArrayList<>();

  @Option(
      names = "--tools",
      split = ",",
      paramLabel = "TOOL",
      description = "Some of: ${COMPLETION-CANDIDATES}.")
  private List<Contender> tools = new ArrayList<>();

  @Option(names = "--scale", description = "Multiplies the amount of data (default: 1).")
  private double scale = 1;

  @Option(names = "--runs", description = "How many runs each median is taken from (default: 3).")
  private int runs = 3;

  @Option(
      names = "--parallelism",
      paramLabel = "N",
      description = "Of both Flink jobs (default: 2).")
  private int parallelism = 2;

  @Option(
      names = "--logs",
      paramLabel = "DIR",
      description = "Keeps what the tools print, and the report as text, JSON and a chart.")
  private @Nullable Path logs;

  @Option(names = "--json", description = "Reports in JSON.")
  private boolean json;

  private record Cell(Workload workload, Contender tool) {}

  static final class Names implements Iterable<String> {
    @Override
    public Iterator<String> iterator() {
      return workloads().stream().map(Workload::name).iterator();
    }
  }

  private static List<Workload> workloads() {
    return Stream.of(
            PostgresWorkloads.all(),
            KafkaWorkloads.all(),
            StreamWorkloads.all(),
            List.<Workload>of(new Erasure()))
        .flatMap(List::stream)
        .toList();
  }

  @Override
  public Integer call() throws IOException {
    List<Cell> cells = chosenCells();
    List<Result> results = new ArrayList<>();
    List<Report.Failure> failures = new ArrayList<>();
    try (var temporary = new TemporarySandbox()) {
      var bench =
          new Bench(
              temporary.sandbox(),
              temporary.dir(),
              logFolder(temporary.dir()),
              scale,
              runs,
              parallelism,
              this::isChosen,
              new HashMap<>());
      for (Cell cell : cells) {
        System.err.printf(
            "%tT Timing %s: %s%n", System.currentTimeMillis(), cell.workload().name(), cell.tool());
        try {
          results.add(cell.workload().measure(cell.tool(), bench));
        } catch (Refusal | IllegalStateException e) {
          failures.add(
              new Report.Failure(
                  cell.workload().name(), cell.tool(), String.valueOf(e.getMessage())));
        }
      }
    }
    int cores = Runtime.getRuntime().availableProcessors();
    var report =
        new Report(
            scale, runs, parallelism, cores, System.getProperty("os.arch"), results, failures);
    if (logs != null) {
      Files.writeString(logs.resolve("report.txt"), report.table() + "\n");
      Files.writeString(logs.resolve("report.json"), report.json() + "\n");
      Files.writeString(logs.resolve("report.svg"), Chart.of(results));
    }
    System.out.println(json ? report.json() : report.table());
    return failures.isEmpty() ? 0 : 1;
  }

  private Path logFolder(Path otherwise) {
    try {
      return logs == null ? otherwise : Files.createDirectories(logs).toAbsolutePath();
    } catch (IOException e) {
      throw badCall("--logs " + logs + " cannot be created. Give a writable folder.");
    }
  }

  private List<Cell> chosenCells() {
    if (!(scale > 0 && scale <= MAX_SCALE) || runs < 1 || parallelism < 1) {
      throw badCall(
          "--scale must be above 0 and at most 100, and --runs and --parallelism at least 1.");
    }
    List<String> names = workloads().stream().map(Workload::name).toList();
    for (String name : only) {
      if (!names.contains(name)) {
        throw badCall("There is no workload \"%s\". Choose from %s.".formatted(name, names));
      }
    }
    List<Cell> cells =
        workloads().stream()
            .flatMap(workload -> workload.contenders().stream().map(t -> new Cell(workload, t)))
            .filter(cell -> !(only.isEmpty() && cell.workload().isOptional()))
            .filter(cell -> isChosen(cell.workload().name(), cell.tool()))
            .toList();
    if (cells.isEmpty()) {
      throw badCall("None of %s is timed on %s. Leave out --tools.".formatted(tools, only));
    }
    return cells;
  }

  private boolean isChosen(String workload, Contender tool) {
    return (only.isEmpty() || only.contains(workload)) && (tools.isEmpty() || tools.contains(tool));
  }

  private static ParameterException badCall(String message) {
    return new ParameterException(new CommandLine(new BenchCommand()), message);
  }
}
