package io.millrace.job.status;

import static java.util.stream.Collectors.joining;

import io.millrace.connectors.postgres.catalog.SlotUse;
import io.millrace.job.text.Amounts;
import io.millrace.job.text.Printable;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A status as lines for a terminal. */
public final class StatusText {
  private static final List<String> HEADINGS =
      List.of("TABLE", "STATE", "LAG", "ROWS/S", "ROWS", "MOVES", "DEAD LETTERS", "PARTS");

  private StatusText() {}

  public static String of(Status status) {
    SlotUse slot = status.slot();
    List<String> lines = new ArrayList<>();
    lines.add(
        status.pipeline()
            + (status.running() ? " is running." : " is not running.")
            + (slot == null
                ? ""
                : " Its slot retains " + Amounts.bytes(slot.retainedBytes()) + " of WAL."));
    if (!status.tables().isEmpty()) {
      lines.add("");
      lines.addAll(
          aligned(
              Stream.concat(Stream.of(HEADINGS), status.tables().stream().map(StatusText::cells))
                  .toList()));
    }
    lines.add("");
    status.problems().forEach(problem -> lines.add(Printable.line(problem)));
    if (status.problems().isEmpty()) {
      lines.add("All is well.");
    }
    return String.join("\n", lines);
  }

  private static List<String> cells(TableStatus table) {
    Double lag = table.lagSeconds();
    return List.of(
        Printable.line(table.name()),
        table.state()
            + (table.loaded() == null ? "" : " " + (int) (100 * table.loaded()) + "%")
            + (table.secondsLeft() == null
                ? ""
                : ", " + Amounts.seconds(table.secondsLeft()) + " left"),
        lag == null
            ? "-"
            : lag < 10
                ? String.format(Locale.ROOT, "%.1f s", lag)
                : Amounts.seconds(Math.round(lag)),
        table.rowsPerSecond() == null ? "-" : Amounts.count(Math.round(table.rowsPerSecond())),
        Amounts.count(table.rows()),
        Amounts.count(table.moves()),
        Amounts.count(table.deadLetters()),
        Amounts.count(table.parts()));
  }

  /** The words to the left, and the figures to the right. */
  private static List<String> aligned(List<List<String>> rows) {
    String form =
        IntStream.range(0, HEADINGS.size())
            .mapToObj(
                column ->
                    (column < 2 ? "%-" : "%")
                        + rows.stream()
                            .mapToInt(row -> row.get(column).length())
                            .max()
                            .orElseThrow()
                        + "s")
            .collect(joining("  "));
    return rows.stream().map(row -> form.formatted(row.toArray())).toList();
  }
}
