package io.millrace.job.cli;

import com.google.errorprone.annotations.FormatMethod;
import io.millrace.connectors.clickhouse.server.AlterRow;
import io.millrace.connectors.text.Printable;
import io.millrace.job.alter.Details;
import io.millrace.job.alter.Preview;
import io.millrace.job.text.Amounts;
import io.millrace.job.text.TextTable;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What the {@code alter} commands print for a person. */
final class AlterReports {
  /** The time for which the table took no rows is null if the alter was live before. */
  record Committed(AlterRow alter, @Nullable Long heldMillis, List<String> warnings) {}

  private AlterReports() {}

  @FormatMethod
  private static void print(String format, Object... values) {
    System.out.println(Printable.line(format.formatted(values)));
  }

  static void printState(AlterRow row) {
    print("The alter %s of %s is %s.", row.id(), row.table(), row.state());
  }

  static void printList(List<AlterRow> rows) {
    if (rows.isEmpty()) {
      print("There are no alters.");
    }
    for (AlterRow row : rows) {
      print(
          "%s  %-10s  %s/%s partitions  %s  %s  %s",
          row.id(),
          row.state(),
          row.progress().tasksDone(),
          row.progress().tasks(),
          row.submitted().at(),
          row.submitted().by(),
          row.statement());
    }
  }

  static void printDetails(Details details) {
    AlterRow row = details.alter();
    print("%s", row.statement());
    print("Submitted by %s at %s.", row.submitted().by(), row.submitted().at());
    print("It is %s, by %s at %s.", row.state(), row.changed().by(), row.changed().at());
    if (details.failure() != null) {
      print("%s", details.failure());
    }
    print(
        "Stored rows that matched at staging: %s. Partitions rewritten: %s of %s (%s).",
        Amounts.count(row.progress().rows()),
        row.progress().tasksDone(),
        row.progress().tasks(),
        Amounts.bytes(row.progress().bytes()));

    if (!details.tasks().isEmpty()) {
      printTasks(details.tasks());
    }
  }

  private static void printTasks(List<Details.Task> tasks) {
    TextTable table =
        new TextTable().words("PARTITION").figures("ROWS", "OLDER VERSIONS", "SIZE").words("TASK");
    for (Details.Task task : tasks) {
      table.add(
          task.partition(),
          Amounts.count(task.rows()),
          Amounts.count(task.older()),
          Amounts.bytes(task.bytes()),
          task.done() ? "done" : "to do");
    }
    table.lines().forEach(line -> print("  %s", line));
  }

  static void printPreview(Preview preview) {
    printDetails(preview.details());
    for (Preview.Sample sample : preview.samples()) {
      print("before  %s", sample.before());
      print("after   %s", Objects.requireNonNullElse(sample.after(), "(deleted)"));
    }
    print("The whole result, as of staging, is in %s", preview.table());
    printWarnings(preview.warnings());
  }

  static void printCommitted(Committed committed) {
    printState(committed.alter());
    if (committed.heldMillis() != null) {
      print("The table took no rows for %s ms.", committed.heldMillis());
    }
    printWarnings(committed.warnings());
  }

  private static void printWarnings(List<String> warnings) {
    warnings.forEach(warning -> print("Note: %s", warning));
  }
}
