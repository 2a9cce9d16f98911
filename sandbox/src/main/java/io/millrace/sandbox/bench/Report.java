package io.millrace.sandbox.bench;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.millrace.sandbox.bench.method.Contender;
import io.millrace.sandbox.bench.method.Result;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A whole benchmark's outcome. A tool whose copy was wrong has a failure in place of a result. */
record Report(
    double scale,
    int runs,
    int parallelism,
    int cores,
    String arch,
    List<Result> results,
    List<Failure> failures) {
  record Failure(String workload, Contender tool, String reason) {}

  private static final String LINE = "%-16s %-9s %11s %9s %7s %9s %11s %9s  %s";

  String json() throws JsonProcessingException {
    return new ObjectMapper().writerWithDefaultPrettyPrinter().writeValueAsString(this);
  }

  String table() {
    var text = new StringBuilder();
    text.append(
        "Scale %s, median of %s, parallelism %s, %s cores (%s).\n\n"
            .formatted(scale, runs, parallelism, cores, arch));
    text.append(
        line(
            "workload",
            "tool",
            "rows",
            "time",
            "spread",
            "start-up",
            "rows/s",
            "millrace",
            "notes"));
    for (Result result : results) {
      text.append(
          line(
              result.workload(),
              result.tool(),
              cell("%,d", result.rows()),
              cell("%.2f s", result.medianSeconds()),
              cell("%.2f s", Collections.max(result.seconds()) - Collections.min(result.seconds())),
              cell("%.2f s", result.startUpSeconds()),
              cell("%,.0f", result.rowsPerSecond()),
              cell("%.2fx", millraceOver(result)),
              String.join("; ", result.notes())));
    }
    text.append("\nCPU seconds and peak memory, start-up included\n");
    results.stream()
        .filter(result -> !result.usage().isEmpty())
        .forEach(result ->
            text.append(
                "%-16s %-9s %s\n".formatted(result.workload(), result.tool(), usage(result))));
    for (Failure failure : failures) {
      text.append(
          "\n%s, %s failed: %s\n".formatted(failure.workload(), failure.tool(), failure.reason()));
    }
    return text.toString().stripTrailing();
  }

  private static String usage(Result result) {
    return result.usage().entrySet().stream()
        .map(each ->
            String.format(
                Locale.ROOT,
                "%s %.1f s, %,d MB",
                each.getKey(),
                each.getValue().cpuSeconds(),
                each.getValue().memoryBytes() >> 20))
        .collect(joining("; "));
  }

  /** Millrace's rate as a multiple of a baseline's. */
  private @Nullable Double millraceOver(Result baseline) {
    Double theirs = baseline.rowsPerSecond();
    if (theirs == null || baseline.tool() == Contender.MILLRACE) {
      return null;
    }
    return results.stream()
        .filter(r -> r.tool() == Contender.MILLRACE && r.workload().equals(baseline.workload()))
        .findFirst()
        .map(Result::rowsPerSecond)
        .map(ours -> ours / theirs)
        .orElse(null);
  }

  private static String cell(String format, @Nullable Number value) {
    return value == null ? "" : String.format(Locale.ROOT, format, value);
  }

  private static String line(Object... cells) {
    return LINE.formatted(cells).stripTrailing() + "\n";
  }
}
