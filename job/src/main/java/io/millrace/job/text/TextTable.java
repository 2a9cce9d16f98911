package io.millrace.job.text;

import static java.util.stream.Collectors.joining;

import io.millrace.connectors.text.Printable;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Cells in columns for a terminal: words to the left, and figures to the right. */
public final class TextTable {
  private static final String GAP = "  ";

  private final List<String> headings = new ArrayList<>();
  private final Set<Integer> figures = new HashSet<>();
  private final List<List<String>> rows = new ArrayList<>(List.of(headings));

  /** Adds columns of words, with these headings. */
  public TextTable words(String... more) {
    headings.addAll(List.of(more));
    return this;
  }

  /** Adds columns of figures. */
  public TextTable figures(String... more) {
    for (String heading : more) {
      figures.add(headings.size());
      headings.add(heading);
    }
    return this;
  }

  /** Adds a row, with a cell for each column. Their text is made {@link Printable}. */
  public void add(Object... cells) {
    rows.add(Stream.of(cells).map(cell -> Printable.line(cell.toString())).toList());
  }

  public List<String> lines() {
    String form = IntStream.range(0, headings.size()).mapToObj(this::form).collect(joining(GAP));
    return rows.stream().map(row -> form.formatted(row.toArray()).stripTrailing()).toList();
  }

  private String form(int column) {
    int width = rows.stream().mapToInt(row -> row.get(column).length()).max().orElseThrow();
    return (figures.contains(column) ? "%" : "%-") + width + "s";
  }
}
