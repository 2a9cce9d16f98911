package io.millrace.sandbox.bench.postgres;

import io.millrace.sandbox.bench.method.Bench;
import io.millrace.sandbox.bench.method.Contender;
import java.time.Duration;
import java.util.function.BooleanSupplier;

/** A tool that runs by itself: it loads the source, and then follows it. */
abstract class Replicator extends Follower {
  static final Duration POLL = Duration.ofMillis(50);

  Replicator(String tool, Bench bench, Source source, Layout layout) {
    super(tool, bench, source, layout);
  }

  static Replicator of(Contender contender, Bench bench, Source source, Layout layout) {
    return switch (contender) {
      case MILLRACE -> new MillraceCopy(bench, source, layout, "1s");
      case PEER -> new MaterializedCopy(bench, source, layout);
      case STOCK -> new StockCopy(bench, source, layout);
      case LIMIT -> throw new IllegalArgumentException("The limit is not a tool that runs");
    };
  }

  /** Starts the tool, or resumes it. */
  abstract void start();

  abstract void stop();

  /** Polls until a condition holds, and fails if the tool dies first. */
  abstract void await(String goal, BooleanSupplier reached);

  void awaitCaughtUp() {
    awaitTail();
  }

  /** Neither query reads more than the parts' counts and the granules at the end of the table. */
  final void awaitTail() {
    if (!layout.tables().contains(layout.events())) {
      // Such tables are only loaded, and so hold each row once.
      long rows = layout.tables().stream().mapToLong(table -> source.checksum(table).rows()).sum();
      String all =
          "select sum(rows) from parts where active and database = '" + target.name() + "'";
      // The peer shows a table a moment after its parts.
      await(
          "copying every row",
          () ->
              system().number(all) >= rows
                  && layout.tables().stream().allMatch(table -> exists(table.name())));
      return;
    }
    String stored =
        "select sum(rows) from parts where active and database = '%s' and table = 'events'"
            .formatted(target.name());
    String tail = "select uniqExact(id) from events where id > " + (source.lastId() - Source.TAIL);
    await(
        "copying every event",
        () ->
            system().number(stored) >= source.events()
                && exists("events")
                && target.number(tail) == Source.TAIL);
  }

  private boolean exists(String table) {
    return target.number("exists table " + table) == 1;
  }

  @Override
  protected final void run() {
    start();
    awaitCaughtUp();
  }

  /** Leaves the tool running, past its load and reading the WAL. */
  final void follow() {
    run();
    source.addTail();
    awaitCaughtUp();
  }

  @Override
  final void stopAtEndOfWal() {
    follow();
    stop();
  }
}
