package io.millrace.job.alter;

import io.millrace.connectors.clickhouse.server.AlterRow;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An alter with its tasks. A committed or cancelled one has none any more.
 *
 * @param failure why it failed, if it did
 */
public record Details(AlterRow alter, List<Task> tasks, @Nullable String failure) {
  /**
   * The rewriting of one partition.
   *
   * @param rows the stored rows that match, old versions among them
   * @param older the earlier versions of those rows, which are erased with them
   */
  public record Task(String partition, long rows, long older, long bytes, boolean done) {
    static Task of(Stage.Task task, Workspace.Notes notes, Stage stage) {
      return new Task(
          task.partition(),
          task.found().rows(),
          task.found().older(),
          task.bytes(),
          notes.isDone(stage, task));
    }
  }

  static Details of(AlterRow row, Workspace.Notes notes) {
    return new Details(
        row,
        notes.stage().stream()
            .flatMap(stage -> stage.tasks().stream().map(task -> Task.of(task, notes, stage)))
            .toList(),
        notes.failure().filter(any -> row.state() == AlterRow.State.FAILED).orElse(null));
  }
}
