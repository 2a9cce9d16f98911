package io.millrace.job.dedup;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.connectors.row.DeadLetters;
import io.millrace.connectors.row.Element;
import io.millrace.connectors.row.Mode;
import io.millrace.connectors.row.Rows;
import io.millrace.connectors.row.RowsBuilder;
import io.millrace.connectors.row.Table;
import io.millrace.job.state.Entries;
import io.millrace.job.state.Pages;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One subtask's rules, one for each table, and the state that they share. */
final class Rules {
  private final String pipeline;
  private final Stamps stamps;
  private final Pages pages;
  private final Entries entries;
  private final Consumer<Element> out;
  private final Map<Table, Winners> rules = new HashMap<>();
  private final Map<Table, RowsBuilder> outputs = new HashMap<>();
  private final RowsBuilder letters = new RowsBuilder(DeadLetters.TABLE);

  Rules(String pipeline, Stamps stamps, Pages pages, Entries entries, Consumer<Element> out) {
    this.pipeline = pipeline;
    this.stamps = stamps;
    this.pages = pages;
    this.entries = entries;
    this.out = out;
  }

  /** If not, a table's rows only get their versions here. */
  static boolean keepsKeys(Table table) {
    return table.mode() == Mode.UPSERT ? LastWins.needsEntries(table) : table.mode() != Mode.APPEND;
  }

  void accept(Rows rows) {
    Table table = rows.table();
    if (table.mode() != Mode.MIRROR) {
      stamps.stamp(rows);
    }
    if (!keepsKeys(table)) {
      out.accept(rows);
      return;
    }
    RowsBuilder winners = outputs.computeIfAbsent(table, RowsBuilder::new);
    rules.computeIfAbsent(table, this::ruleOf).accept(rows, winners);
    pages.trim();
    // Rows on their way to the join are split a second time, and at a high parallelism into crumbs.
    if (table.path() == null || rows.size() >= RowsBuilder.FULL / 4 || winners.isFull()) {
      winners.drainTo(out);
    }
    letters.drainTo(this::accept);
  }

  private Winners ruleOf(Table table) {
    if (table.mode() == Mode.MIRROR) {
      return new LastVersionWins(table, pages, entries);
    }
    return table.mode() == Mode.DEDUP
        ? new FirstWins(table, entries)
        : new LastWins(table, entries, this::reject);
  }

  /** The record is gone by now, so the letter has the row's values in its place. */
  private void reject(Rows rows, int row, String reason) {
    Table table = rows.table();
    Map<String, @Nullable Object> values = new LinkedHashMap<>();
    for (int column = 0, at = rows.values(row); at < rows.end(row); column++) {
      values.put(table.rowColumns().get(column).name(), table.type(column).read(rows.data(), at));
      at = table.type(column).skip(rows.data(), at);
    }
    List<@Nullable Object> key = new ArrayList<>(values.values()).subList(0, table.keyCount());
    DeadLetters.write(
        letters,
        0,
        pipeline,
        table.name(),
        reason,
        DeadLetters.Letter.of(key.toString().getBytes(UTF_8), values.toString().getBytes(UTF_8)));
  }

  /** Passes on what it holds, and writes what has changed to the stores. */
  void flush() {
    outputs.values().forEach(winners -> winners.drainTo(out));
    pages.flush();
    entries.flush();
    outputs.clear();
  }
}
