package io.millrace.sandbox.bench;

import static java.util.Objects.requireNonNull;

import io.millrace.sandbox.bench.method.Contender;
import io.millrace.sandbox.bench.method.Result;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

/** The rates of a report as SVG. Each workload's bars are drawn to the scale of its fastest. */
final class Chart {
  private static final int LEFT = 150;
  private static final int LONGEST = 420;
  private static final int BAR = 14;
  private static final Map<Contender, String> COLOURS =
      Map.of(
          Contender.MILLRACE,
          "#1f6feb",
          Contender.PEER,
          "#d29922",
          Contender.STOCK,
          "#8b949e",
          Contender.LIMIT,
          "#d0d7de");

  private Chart() {}

  static String of(List<Result> results) {
    Map<String, List<Result>> rates =
        results.stream()
            .filter(result -> result.rowsPerSecond() != null)
            .collect(
                Collectors.groupingBy(Result::workload, LinkedHashMap::new, Collectors.toList()));
    StringBuilder shapes = new StringBuilder(text(10, 18, "Thousand rows a second"));
    int top = 30;
    for (List<Result> workload : rates.values()) {
      shapes.append(text(10, top + BAR - 3, workload.getFirst().workload()));
      double fastest = workload.stream().mapToDouble(Chart::rate).max().orElseThrow();
      for (Result result : workload) {
        int length = (int) Math.ceil(LONGEST * rate(result) / fastest);
        shapes.append(
            "<rect x=\"%s\" y=\"%s\" width=\"%s\" height=\"%s\" fill=\"%s\"/>\n"
                .formatted(LEFT, top, length, BAR - 2, COLOURS.get(result.tool())));
        shapes.append(
            text(
                LEFT + length + 6,
                top + BAR - 3,
                String.format(Locale.ROOT, "%,.0f %s", rate(result) / 1000, result.tool())));
        top += BAR;
      }
      top += BAR / 2;
    }
    return """
    <svg xmlns="http://www.w3.org/2000/svg" width="%s" height="%s" font-family="sans-serif" font-size="12">
    <rect width="100%%" height="100%%" fill="white"/>
    %s</svg>
    """
        .formatted(LEFT + LONGEST + 110, top, shapes);
  }

  private static double rate(Result result) {
    return requireNonNull(result.rowsPerSecond());
  }

  private static String text(int x, int y, String text) {
    return "<text x=\"%s\" y=\"%s\">%s</text>\n".formatted(x, y, text);
  }
}
