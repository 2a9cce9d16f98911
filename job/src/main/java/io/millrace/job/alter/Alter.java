package io.millrace.job.alter;

import io.millrace.connectors.clickhouse.server.AlterRow;
import io.millrace.connectors.clickhouse.server.Change;
import io.millrace.connectors.clickhouse.server.Failure;
import io.millrace.connectors.clickhouse.server.Fence;
import io.millrace.connectors.clickhouse.server.StoredTable;
import io.millrace.connectors.row.Refusal;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;

/** One alter, from staging to commit or cancel. Each step can be killed, and then run again. */
public final class Alter {
  private static final int MOST_ATTEMPTS = 10;
  private static final int LONGEST_PAUSE_MILLIS = 300;

  private final Alters context;
  private final Workspace workspace;
  private AlterRow row;

  private interface Attempt<T> {
    T run() throws SQLException, InterruptedException, Swap.GaveWay;
  }

  Alter(Alters context, AlterRow row) {
    this.context = context;
    this.workspace = new Workspace(context.clickhouse(), row.id());
    this.row = row;
  }

  public AlterRow row() {
    return row;
  }

  Alters context() {
    return context;
  }

  Workspace workspace() {
    return workspace;
  }

  Standing standing() throws SQLException {
    return Standing.read(context.clickhouse(), context.pipeline().name(), row.table());
  }

  void record(AlterRow.State state) throws SQLException {
    if (state != row.state()) {
      row = row.with(state, context.user());
      context.history().write(row);
    }
  }

  void record(AlterRow.Progress progress) throws SQLException {
    if (!progress.equals(row.progress())) {
      row = row.with(progress);
      context.history().write(row);
    }
  }

  /** Stages it, or what is left of that. */
  public void stage() throws SQLException, InterruptedException {
    var unused = staged();
  }

  private Stage staged() throws SQLException, InterruptedException {
    return attempt(() -> {
      refresh();
      Stage stage = new Stager(this, change()).stage();
      record(AlterRow.State.STAGED);
      return stage;
    });
  }

  /** What it would do, as of its staging. */
  public Preview preview(int sampleRows) throws SQLException, InterruptedException {
    if (row.state() == AlterRow.State.STAGING || row.state() == AlterRow.State.FAILED) {
      throw new Refusal(
          "The alter %s is not staged yet. Let `submit` end, or run `millrace alter retry`."
              .formatted(row.id()));
    }
    Stage stage = staged();
    return Preview.of(this, change(), stage, sampleRows);
  }

  /** Its tasks, and why it failed if it did. */
  public Details details() throws SQLException {
    return Details.of(row, workspace.read());
  }

  /** Makes it live. Returns for how long the table took no rows, unless it was live before. */
  public Optional<Duration> commit() throws SQLException, InterruptedException {
    Optional<Duration> held =
        attempt(() -> {
          refresh();
          if (row.state() == AlterRow.State.COMMITTED) {
            return Optional.empty();
          }
          Change change = change();
          liftFences();
          Stage stage = new Stager(this, change).stage();
          // The exchange removes the mark of the commit before it.
          context.finishCommit(row.table());
          record(AlterRow.State.COMMITTING);
          return Optional.of(new Swap(this, change, stage).run());
        });
    refresh();
    return held;
  }

  /** Removes all of it but its row in the history. */
  public void cancel() throws SQLException {
    workspace.drop();
    liftFences();
    refresh();
    if (row.state() == AlterRow.State.COMMITTED) {
      throw new Refusal("The alter %s is committed, which cannot be undone.".formatted(row.id()));
    }
    record(AlterRow.State.CANCELLED);
  }

  private void liftFences() throws SQLException {
    new Fence(context.clickhouse(), row.table()).liftAll(row.id() + "_");
  }

  private void refresh() throws SQLException {
    context.finishCommit(row.table());
    row = context.find(row.id()).row;
  }

  private Change change() throws SQLException {
    if (row.state().isFinal()) {
      throw new Refusal("The alter %s is %s.".formatted(row.id(), row.state()));
    }
    return workspace
        .read()
        .statement()
        .map(statement -> AlterStatement.parse(statement).change())
        .orElseThrow(() ->
            new Refusal(
                "The alter %s has lost its statement to a cancel or a kill. Cancel it, and submit it again."
                    .formatted(row.id())));
  }

  /** Tries again while the table changes under it, and records a failure that stays. */
  private <T> T attempt(Attempt<T> attempt) throws SQLException, InterruptedException {
    try {
      for (int made = 1; ; made++) {
        String uuid = uuid();
        try {
          return attempt.run();
        } catch (Swap.GaveWay e) {
          if (made == MOST_ATTEMPTS) {
            throw Standing.cannotAlter(
                row.table(),
                "%s attempts gave way, the last as %s. Stop the job, and commit again."
                    .formatted(made, e.getMessage()));
          }
        } catch (SQLException e) {
          // A commit, a cancel or a lifted fence takes away the work tables.
          if (made == MOST_ATTEMPTS || !(Failure.of(e).isNoSuchTable() || !uuid.equals(uuid()))) {
            throw e;
          }
        }
        Thread.sleep(ThreadLocalRandom.current().nextInt(LONGEST_PAUSE_MILLIS));
      }
    } catch (Refusal e) {
      fail(e.getMessage());
      throw e;
    } catch (SQLException e) {
      fail(Failure.of(e).reason());
      throw e;
    }
  }

  private String uuid() throws SQLException {
    return StoredTable.read(context.clickhouse(), row.table()).map(StoredTable::uuid).orElse("");
  }

  private void fail(String reason) throws SQLException {
    if (workspace.read().statement().isEmpty()) {
      // What was made after a cancel had looked.
      workspace.dropCopies();
    } else if (row.state() == AlterRow.State.COMMITTING) {
      record(AlterRow.State.STAGED);
      refresh();
    } else if (row.state() == AlterRow.State.STAGING) {
      workspace.noteFailure(reason);
      record(AlterRow.State.FAILED);
    }
  }
}
