package io.millrace.sandbox.bench.postgres;

import io.millrace.sandbox.bench.method.Bench;
import io.millrace.sandbox.bench.method.Contender;
import io.millrace.sandbox.bench.method.Run;
import io.millrace.sandbox.bench.method.Throughput;
import java.util.List;
import java.util.Map;

/** A backlog of inserts, updates and deletes, written while the tool was stopped. */
final class CatchUp extends Throughput {
  private final Layout layout;
  private final Backlogs backlogs;

  private record Conditions(Backlog.Reader reader, long changes, int transactionSize) {}

  CatchUp(String name, Backlogs backlogs, long changes, Map<Contender, Integer> percents) {
    super(name, changes, percents);
    this.layout = backlogs.layoutOf(name);
    this.backlogs = backlogs;
  }

  @Override
  protected long rowsPerStep() {
    return (long) Backlog.TRANSACTIONS_IN_A_ROUND * backlogs.transactionSize();
  }

  @Override
  protected List<String> notes(Contender contender) {
    return contender == Contender.PEER && layout == Layout.PATHS
        ? List.of("a mirror: it cannot add paths")
        : List.of();
  }

  @Override
  protected Record conditions(Contender contender, long changes) {
    return new Conditions(
        Backlog.Reader.of(contender, layout),
        changes,
        changes == 0 ? 0 : backlogs.transactionSize());
  }

  @Override
  protected List<Run> time(Contender contender, long changes, Bench bench) {
    return backlogs.time(
        Backlog.Reader.of(contender, layout),
        changes,
        other -> percent(other) == percent(contender),
        bench);
  }
}
