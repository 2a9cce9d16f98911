package io.millrace.job.alter;

import io.millrace.connectors.clickhouse.server.AlterRow;
import io.millrace.connectors.clickhouse.server.Catalog;
import io.millrace.connectors.clickhouse.server.Change;
import io.millrace.connectors.clickhouse.server.ClickHouse;
import io.millrace.connectors.clickhouse.server.Rewrite;
import io.millrace.connectors.clickhouse.server.WorkTables;
import io.millrace.job.text.Amounts;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletionService;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/**
 * Prepares an alter out of line. The table is copied by hard links, and each partition that holds
 * rows to change is rewritten by a task, in a table of its own.
 */
final class Stager {
  private static final Duration LONGEST_MUTATION = Duration.ofMinutes(1);
  private static final Duration POLL = Duration.ofMillis(200);

  private final Alter alter;
  private final ClickHouse clickhouse;
  private final Workspace workspace;
  private final WorkTables work;
  private final Catalog catalog;
  private final Change change;
  private final String table;

  Stager(Alter alter, Change change) {
    this.alter = alter;
    this.clickhouse = alter.context().clickhouse();
    this.workspace = alter.workspace();
    this.work = new WorkTables(clickhouse);
    this.catalog = new Catalog(clickhouse);
    this.change = change;
    this.table = alter.row().table();
  }

  /** Goes on with the stage that was begun, or begins another if the table has left it behind. */
  Stage stage() throws SQLException, InterruptedException {
    Workspace.Notes notes = workspace.read();
    Stage stage = notes.stage().orElse(null);
    if (stage != null) {
      Optional<String> broken = alter.standing().breakWith(stage.standing());
      broken.ifPresent(why -> alter.context().say("Staging again, as " + why + "."));
      stage = broken.isPresent() ? null : stage;
    }
    if (stage == null) {
      alter.record(AlterRow.State.STAGING);
      stage = plan();
    }
    runTasks(stage, notes);
    return stage;
  }

  private Stage plan() throws SQLException, InterruptedException {
    workspace.dropCopies();
    List<String> key = alter.context().judge(table, change).key();
    Standing standing = awaitMutations();
    Stage stage = new Stage(workspace.newStageName(standing), standing, key, List.of());
    work.createStill(stage.before(), table);
    work.attach(stage.before(), table);
    work.cut(stage.before(), standing.settled());

    Rewrite rewrite = new Rewrite(clickhouse, change, key, stage.list());
    rewrite.createList(stage.before());
    rewrite.listMatching(stage.before());
    rewrite.listOlder(stage.before(), 0);
    Map<String, Long> untouched = new HashMap<>();
    catalog.partitions(List.of(stage.before())).forEach(it -> untouched.put(it.id(), it.bytes()));
    List<Stage.Task> tasks = new ArrayList<>();
    for (Rewrite.Found found : rewrite.found(0)) {
      tasks.add(
          new Stage.Task(
              found, Objects.requireNonNullElse(untouched.remove(found.partition()), 0L)));
    }

    work.createStill(stage.after(), stage.before());
    rewrite.reshape(stage.after());
    work.replace(stage.after(), untouched.keySet(), stage.before());
    Stage planned = new Stage(stage.name(), standing, key, tasks);
    workspace.noteStage(planned);
    return planned;
  }

  /** A copy would have the parts that a running mutation has yet to change. */
  private Standing awaitMutations() throws SQLException, InterruptedException {
    long deadline = System.nanoTime() + LONGEST_MUTATION.toNanos();
    Standing standing = alter.standing();
    while (standing.mutations().unfinished() > 0) {
      if (System.nanoTime() - deadline > 0) {
        throw Standing.cannotAlter(
            table,
            "a mutation is running on it. Let it end, or kill it; system.mutations lists it.");
      }
      Thread.sleep(POLL.toMillis());
      standing = alter.standing();
    }
    standing.requireLoaded(table);
    return standing;
  }

  private void runTasks(Stage stage, Workspace.Notes notes)
      throws SQLException, InterruptedException {
    List<Stage.Task> due = stage.tasks().stream().filter(it -> !notes.isDone(stage, it)).toList();
    int done = stage.tasks().size() - due.size();
    alter.record(progress(stage, done));
    if (due.isEmpty()) {
      return;
    }
    alter.record(AlterRow.State.STAGING);
    requireRoom(table, due, catalog.freeBytes(stage.before()));
    int threads = alter.context().workers();
    BlockingQueue<Runnable> waiting = new LinkedBlockingQueue<>();
    ExecutorService workers =
        new ThreadPoolExecutor(threads, threads, 0, TimeUnit.SECONDS, waiting);
    try {
      CompletionService<Stage.Task> running = new ExecutorCompletionService<>(workers);
      due.forEach(task -> running.submit(() -> run(stage, task)));
      while (done < stage.tasks().size()) {
        String partition = running.take().get().partition();
        alter.record(progress(stage, ++done));
        alter
            .context()
            .say(
                "Rewrote partition %s (%s of %s)."
                    .formatted(partition, done, stage.tasks().size()));
      }
    } catch (ExecutionException e) {
      throw e.getCause() instanceof SQLException cause ? cause : new SQLException(e);
    } finally {
      // Tasks that have begun go on, so that none makes a table after the caller has cleaned up.
      waiting.clear();
      workers.shutdown();
      var unused = workers.awaitTermination(1, TimeUnit.DAYS);
    }
  }

  static void requireRoom(String table, List<Stage.Task> tasks, long freeBytes) {
    long needed = bytes(tasks);
    if (needed > freeBytes) {
      throw Standing.cannotAlter(
          table,
          "rewriting its partitions takes up to %s, and ClickHouse's disk has %s free. Make room, or alter fewer partitions at a time."
              .formatted(Amounts.bytes(needed), Amounts.bytes(freeBytes)));
    }
  }

  private static long bytes(List<Stage.Task> tasks) {
    return tasks.stream().mapToLong(Stage.Task::bytes).sum();
  }

  private static AlterRow.Progress progress(Stage stage, int done) {
    long rows = stage.tasks().stream().mapToLong(task -> task.found().rows()).sum();
    return new AlterRow.Progress(stage.tasks().size(), done, rows, bytes(stage.tasks()));
  }

  /** It begins from the copy as it was taken, so it can run twice. */
  private Stage.Task run(Stage stage, Stage.Task task) throws SQLException {
    String own = stage.table("task_" + Workspace.newWord());
    List<String> partition = List.of(task.partition());
    work.createStill(own, stage.before());
    try {
      work.replace(own, partition, stage.before());
      new Rewrite(clickhouse, change, stage.key(), stage.list()).apply(own, 0);
      if (!work.isEmpty(own)) {
        work.replace(stage.after(), partition, own);
      }
    } finally {
      work.drop(own);
    }
    workspace.noteDone(stage, task);
    return task;
  }
}
