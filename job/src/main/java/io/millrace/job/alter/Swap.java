package io.millrace.job.alter;

import io.millrace.connectors.clickhouse.server.Change;
import io.millrace.connectors.clickhouse.server.ClickHouse;
import io.millrace.connectors.clickhouse.server.Fence;
import io.millrace.connectors.clickhouse.server.Rewrite;
import io.millrace.connectors.clickhouse.server.WorkTables;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Optional;

/**
 * One attempt to put a stage in its table's place. It brings over and alters what has arrived since
 * staging, in rounds. Only the last round and the exchange are behind a {@link Fence}.
 *
 * <p>The fence may stop a batch halfway. Its rows come over like the others, and the job then
 * applies it again. That would write an altered row of that batch anew, so an attempt that finds
 * one gives way.
 *
 * <p>A table that does not replace rows would also keep both copies of an insert that stalled and
 * lands after the exchange. Only the mark stops that, and it reaches no further than the ledger. So
 * there the ledger must cover every row that came over.
 */
final class Swap {
  private static final int MOST_ROUNDS = 5;
  private static final Duration SHORT_ROUND = Duration.ofSeconds(1);
  private static final Duration POLL = Duration.ofMillis(20);
  private static final Duration LONGEST_INSERT = Duration.ofSeconds(60);

  /** A batch that is whole reaches the ledger within this time, as a rule. */
  private static final Duration LEDGER_DELAY = Duration.ofMillis(400);

  /** One that a running job has begun reaches it within this. */
  private static final Duration LONGEST_BATCH = Duration.ofSeconds(5);

  private final Alter alter;
  private final Stage stage;
  private final String table;
  private final String token;
  private final WorkTables work;
  private final Fence fence;
  private final Rewrite rewrite;
  private final String result;

  /** The result holds the versions up to this one. */
  private long reached;

  /** An attempt that came to nothing, where another may succeed. The message says why. */
  static final class GaveWay extends Exception {
    private static final long serialVersionUID = 1L;

    GaveWay(String why) {
      super(why);
    }
  }

  private interface Condition {
    boolean holds() throws SQLException;
  }

  Swap(Alter alter, Change change, Stage stage) {
    ClickHouse clickhouse = alter.context().clickhouse();
    this.alter = alter;
    this.stage = stage;
    this.table = alter.row().table();
    this.token = stage.name() + "_" + Workspace.newWord();
    this.work = new WorkTables(clickhouse);
    this.fence = new Fence(clickhouse, table);
    this.rewrite = new Rewrite(clickhouse, change, stage.key(), own("list"));
    this.result = own("result");
    this.reached = stage.standing().settled();
  }

  private String own(String role) {
    return WorkTables.PREFIX + token + "_" + role;
  }

  /** Returns for how long the table took no rows. */
  Duration run() throws SQLException, InterruptedException, GaveWay {
    Optional<Duration> held;
    long needed;
    try {
      catchUp();
      String last = newRound();
      work.create(Fence.successor(token), table);
      rewrite.reshape(Fence.successor(token));
      fence.awaitOpen();
      long began = System.nanoTime();
      closeTable();
      round(last, Long.MAX_VALUE);
      needed = Math.max(rewrite.newestUndoable(), stage.key().isEmpty() ? work.newest(last) : 0);
      held = awaitSettled(needed, LEDGER_DELAY) ? Optional.of(exchange(began)) : Optional.empty();
    } finally {
      fence.lift(token);
      work.dropAll(own(""), any -> true);
    }
    if (held.isEmpty() && !awaitSettled(needed, LONGEST_BATCH)) {
      throw Standing.cannotAlter(
          table,
          "the job has written half a batch, whose rows could be written again. Start the job, or let it catch up, and commit again.");
    }
    return held.orElseThrow(() -> new GaveWay("the job was in the middle of a batch"));
  }

  private void catchUp() throws SQLException, GaveWay {
    work.createStill(result, stage.after());
    work.attach(result, stage.after());
    work.create(own("list"), stage.list());
    work.attach(own("list"), stage.list());
    for (int round = 0; round < MOST_ROUNDS; round++) {
      long began = System.nanoTime();
      long settled = unbroken().settled();
      if (settled > reached) {
        round(newRound(), settled);
      }
      if (System.nanoTime() - began < SHORT_ROUND.toNanos()) {
        return;
      }
    }
  }

  private String newRound() throws SQLException {
    String arrivals = own(Workspace.newWord());
    work.createStill(arrivals, stage.before());
    return arrivals;
  }

  private void round(String arrivals, long upTo) throws SQLException {
    work.copy(arrivals, table, reached, upTo);
    rewrite.listMatching(arrivals);
    if (!rewrite.found(reached).isEmpty()) {
      rewrite.listOlder(arrivals, reached);
      rewrite.listOlderUntouched(result, reached);
      rewrite.apply(arrivals, reached);
      rewrite.applyToOlder(result, reached);
    }
    if (!work.isEmpty(arrivals)) {
      work.attach(result, arrivals);
    }
    reached = upTo;
  }

  /** Of two commits that raise their fences at once, at least one sees the other's. */
  private void closeTable() throws SQLException, InterruptedException, GaveWay {
    fence.raise(token);
    if (!fence.standsAlone(token)) {
      throw new GaveWay("another alter was being committed");
    }
    if (!await(() -> !fence.hasInserts(), LONGEST_INSERT)) {
      throw Standing.cannotAlter(
          table, "an insert into it has not ended in a minute. Commit again when it has.");
    }
  }

  /** The successor gets only the active parts, and no mutation's text. */
  private Duration exchange(long began) throws SQLException, GaveWay {
    String successor = Fence.successor(token);
    work.attach(successor, result);
    work.mark(successor, alter.row().id(), unbroken().settled());
    work.exchange(table, successor);
    return Duration.ofNanos(System.nanoTime() - began);
  }

  private Standing unbroken() throws SQLException, GaveWay {
    Standing now = alter.standing();
    Optional<String> broken = now.breakWith(stage.standing());
    if (broken.isPresent()) {
      throw new GaveWay(broken.get());
    }
    return now;
  }

  private boolean awaitSettled(long version, Duration limit)
      throws SQLException, InterruptedException {
    return version <= stage.standing().settled()
        || await(() -> alter.standing().settled() >= version, limit);
  }

  private static boolean await(Condition condition, Duration limit)
      throws SQLException, InterruptedException {
    long deadline = System.nanoTime() + limit.toNanos();
    while (!condition.holds()) {
      if (System.nanoTime() - deadline > 0) {
        return false;
      }
      Thread.sleep(POLL.toMillis());
    }
    return true;
  }
}
