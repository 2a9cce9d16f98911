package io.millrace.job.status;

import io.millrace.connectors.postgres.catalog.SlotUse;
import io.millrace.connectors.text.Printable;
import io.millrace.job.text.Amounts;
import io.millrace.job.text.TextTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** A status as lines for a terminal. */
public final class StatusText {

  private StatusText() {}

  public static String of(Status status) {
    Boolean running = status.running();
    SlotUse slot = status.slot();
    List<String> lines = new ArrayList<>();
    lines.add(
        status.pipeline()
            + (running == null
                ? ": its state is unknown."
                : running ? " is running." : " is not running.")
            + (slot == null
                ? ""
                : " Its slot retains " + Amounts.bytes(slot.retainedBytes()) + " of WAL."));
    if (!status.tables().isEmpty()) {
      lines.add("");
      TextTable table =
          new TextTable()
              .words("TABLE", "STATE")
              .figures("LAG", "ROWS/S", "ROWS", "MOVES", "DEAD LETTERS", "PARTS");
      status.tables().forEach(each -> addRow(table, each));
      lines.addAll(table.lines());
    }
    lines.add("");
    status.problems().forEach(problem -> lines.add(Printable.line(problem)));
    if (status.problems().isEmpty()) {
      lines.add("All is well.");
    }
    return String.join("\n", lines);
  }

  private static void addRow(TextTable text, TableStatus table) {
    Double lag = table.lagSeconds();
    text.add(
        table.name(),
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
}
