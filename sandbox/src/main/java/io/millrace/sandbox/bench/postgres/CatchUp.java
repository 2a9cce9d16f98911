package io.millrace.sandbox.bench.postgres;

import io.millrace.sandbox.bench.method.Bench;
import io.millrace.sandbox.bench.method.Contender;
import io.millrace.sandbox.bench.method.Throughput;
import java.util.List;
import java.util.Map;

/** A backlog of inserts, updates and deletes, written while the tool was stopped. */
final class CatchUp extends Throughput {
  private static final int PROJECTS = 30_000;
  private static final int TRANSACTIONS_IN_A_ROUND = 10;

  private final Layout layout;
  private final int transactionSize;

  CatchUp(
      String name,
      Layout layout,
      int transactionSize,
      long changes,
      Map<Contender, Integer> percents) {
    super(name, changes, percents);
    this.layout = layout;
    this.transactionSize = transactionSize;
  }

  @Override
  protected long rowsPerStep() {
    return (long) TRANSACTIONS_IN_A_ROUND * transactionSize;
  }

  @Override
  protected List<String> notes(Contender contender) {
    return contender == Contender.PEER && layout == Layout.PATHS
        ? List.of("a mirror: it cannot add paths")
        : List.of();
  }

  @Override
  protected double time(Contender contender, long changes, Bench bench) {
    // A backlog opens with an update that changes nothing, and ends with a tail.
    long inWal = 1 + changes + Source.TAIL;
    try (var source = new Source(bench, bench.scaled(PROJECTS), 0);
        Follower follower =
            contender == Contender.LIMIT
                ? new WalLimit(bench, source, layout, inWal)
                : Replicator.of(contender, bench, source, layout)) {
      follower.stopAtEndOfWal();
      source.write(
          "call write_backlog(%s, %s)".formatted(changes / rowsPerStep(), transactionSize));
      return follower.timeAndCheck();
    }
  }
}
