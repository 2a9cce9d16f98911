package io.millrace.job.cli;

import com.google.common.collect.Maps;
import io.millrace.connectors.row.Refusal;
import io.millrace.connectors.row.type.Names;
import io.millrace.connectors.text.Printable;
import io.millrace.job.pipeline.Pipeline;
import io.millrace.job.streams.completeness.Period;
import io.millrace.job.streams.completeness.PeriodTable;
import io.millrace.job.text.TextTable;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "completeness",
    description = {
      "Shows which periods of which streams are complete.",
      "It exits with 1 if any is late."
    })
final class CompletenessCommand implements Callable<Integer> {
  @Mixin final PipelineArgument argument = new PipelineArgument();

  @Option(
      names = "--stream",
      paramLabel = "NAME",
      description = "Only this stream, or the stream of this table.")
  @Nullable String stream;

  @Option(
      names = "--periods",
      paramLabel = "N",
      converter = PositiveCount.class,
      description = "How many of each stream's newest periods to show (default: 3).")
  long shown = 3;

  @Option(names = "--json", description = "Reports as JSON.")
  boolean json;

  @Override
  public Integer call() {
    Pipeline pipeline = argument.read();
    if (pipeline.streams() == null) {
      throw new Refusal("The pipeline has no streams. Add a streams section with their config.");
    }
    Map<String, List<Period>> streams =
        read(pipeline).stream()
            .collect(Collectors.groupingBy(Period::stream, TreeMap::new, Collectors.toList()));
    if (stream != null) {
      Set<String> names = Set.copyOf(streams.keySet());
      streams
          .values()
          .removeIf(it -> !it.get(0).stream().equals(stream) && !it.get(0).table().equals(stream));
      if (streams.isEmpty() && !names.isEmpty()) {
        throw new Refusal(
            "No stream \"%s\" has canaries. %s".formatted(stream, Names.suggest(stream, names)));
      }
    }
    if (streams.isEmpty()) {
      throw new Refusal(
          "No stream has had a canary, so no period can be judged. Start the job, with canary_events_enabled in the stream config.");
    }
    List<Period> newest =
        streams.values().stream()
            .flatMap(it -> it.stream().skip(Math.max(0, it.size() - shown)))
            .toList();
    Map<String, List<Period>> late =
        Maps.filterValues(
            Maps.transformValues(
                streams, all -> all.stream().filter(it -> it.state().equals(Period.LATE)).toList()),
            some -> !some.isEmpty());
    if (json) {
      Json.print(Map.of("periods", newest, "late", late.keySet()));
    } else {
      print(newest, late.values());
    }
    return late.isEmpty() ? 0 : 1;
  }

  private static List<Period> read(Pipeline pipeline) {
    return pipeline
        .clickhouse()
        .ask(clickhouse -> new PeriodTable(clickhouse, pipeline.name()).read());
  }

  private static void print(List<Period> periods, Collection<List<Period>> late) {
    TextTable table =
        new TextTable()
            .words("STREAM", "PERIOD", "STATE")
            .figures("ROWS", "DEAD LETTERS")
            .words("WAITING FOR");
    for (Period it : periods) {
      String topics = String.join(", ", it.waitingFor());
      table.add(it.stream(), it.start(), it.state(), it.rows(), it.deadLetters(), topics);
    }
    table.lines().forEach(System.out::println);
    for (List<Period> some : late) {
      Period first = some.get(0);
      System.out.printf(
          "Late: %s, from %s on, for want of a canary in %s.%n",
          Printable.line(first.stream()), first.start(), String.join(", ", first.waitingFor()));
    }
  }
}
