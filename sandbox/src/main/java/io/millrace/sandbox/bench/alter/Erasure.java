package io.millrace.sandbox.bench.alter;

import com.google.common.util.concurrent.Futures;
import com.google.common.util.concurrent.Uninterruptibles;
import io.millrace.connectors.clickhouse.compact.Compactor;
import io.millrace.connectors.clickhouse.server.ClickHouse;
import io.millrace.job.alter.Alter;
import io.millrace.job.alter.Alters;
import io.millrace.job.text.Amounts;
import io.millrace.sandbox.bench.method.Bench;
import io.millrace.sandbox.bench.method.Contender;
import io.millrace.sandbox.bench.method.Result;
import io.millrace.sandbox.bench.method.Workload;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.FutureTask;
import java.util.stream.IntStream;

/**
 * Erases people from a large table. The time is that for which a commit keeps rows out of the table
 * while they flow. The notes give what staging writes, and what it costs a query.
 */
public final class Erasure implements Workload {
  private static final int ROWS = 10_000_000;
  private static final int QUIET_QUERIES = 15;
  private static final Duration POLL = Duration.ofMillis(20);

  /** Long enough for a few checkpoints. */
  private static final Duration FLOW = Duration.ofSeconds(4);

  private static final String QUERY =
      "select month, uniqExact(person), max(length(page)) from visits group by month";
  private static final String WRITTEN =
      "select value from system.events where event = 'WriteBufferFromFileDescriptorWriteBytes'";

  @Override
  public String name() {
    return "alter";
  }

  @Override
  public List<Contender> contenders() {
    return List.of(Contender.MILLRACE);
  }

  @Override
  public Result measure(Contender contender, Bench bench) {
    long rows = bench.scaled(ROWS);
    try (var visits = new Visits(bench, rows);
        ClickHouse clickhouse = visits.pipeline().clickhouse().connect()) {
      visits.run();
      // Otherwise the merges that follow the load would count as written by an alter.
      new Compactor(clickhouse, visits.pipeline().name(), Duration.ZERO).compact(table -> true);
      var runs =
          new Runs(
              visits,
              new Alters(
                  visits.pipeline(), clickhouse, "bench", Alters.DEFAULT_WORKERS, line -> {}));
      for (int run = 0; run < bench.runs(); run++) {
        runs.weigh();
        runs.stageUnderQueries();
        runs.commitUnderTraffic();
      }
      visits.check();
      return Result.ofDelay(name(), contender, rows, runs.held, runs.notes());
    } catch (SQLException | InterruptedException e) {
      throw new IllegalStateException(e.getMessage(), e);
    }
  }

  private static final class Runs {

    final List<Double> held = new ArrayList<>();

    private final Visits visits;
    private final Alters alters;
    private final List<Double> bytesOfOne = new ArrayList<>();
    private final List<Double> bytesOfAll = new ArrayList<>();
    private final List<Double> staging = new ArrayList<>();
    private final List<Double> quietQueries = new ArrayList<>();
    private final List<Double> busyQueries = new ArrayList<>();
    private final List<Double> quietGaps = new ArrayList<>();
    private final List<Double> commitGaps = new ArrayList<>();

    Runs(Visits visits, Alters alters) {
      this.visits = visits;
      this.alters = alters;
    }

    /** Each alter has a person of its own. */
    private String nextPerson() {
      return "person = " + visits.erased.size();
    }

    /** The bound on the id lets the last check tell this person's later rows apart. */
    private Alter stageErasure(String also) throws SQLException, InterruptedException {
      String where = "%s and id <= %s and %s".formatted(nextPerson(), visits.lastId(), also);
      visits.erased.add(where);
      return stage(where);
    }

    private Alter stage(String where) throws SQLException, InterruptedException {
      Alter alter = alters.submit("ALTER TABLE visits DELETE WHERE " + where);
      alter.stage();
      return alter;
    }

    void weigh() throws SQLException, InterruptedException {
      bytesOfOne.add(bytesToErase("month = 0"));
      bytesOfAll.add(bytesToErase("true"));
    }

    /** All that the server writes to any file, from the submit to the end of the commit. */
    private double bytesToErase(String also) throws SQLException, InterruptedException {
      long before = visits.target.number(WRITTEN);
      stageErasure(also).commit();
      return (double) (visits.target.number(WRITTEN) - before);
    }

    void stageUnderQueries() throws SQLException, InterruptedException {
      for (int i = 0; i < QUIET_QUERIES; i++) {
        quietQueries.add(timeQuery());
      }
      Alter alter;
      long began = System.nanoTime();
      try (var _ = new Repeating(() -> busyQueries.add(timeQuery()))) {
        alter = stageErasure("true");
        staging.add((System.nanoTime() - began) / 1e9);
      }
      alter.commit();
    }

    private double timeQuery() {
      return Bench.secondsOf(() -> visits.target.execute(QUERY));
    }

    /** About one row a second of the traffic matches. Those after the commit are erased last. */
    void commitUnderTraffic() throws SQLException, InterruptedException {
      Alter alter = stage(nextPerson());
      try (var _ = new Repeating(visits::addBurst)) {
        Thread.sleep(FLOW.toMillis());
        quietGaps.add(longestGap(() -> {}));
        commitGaps.add(longestGap(() -> held.add(alter.commit().orElseThrow().toNanos() / 1e9)));
      }
      visits.run();
      stageErasure("true").commit();
    }

    private interface Action {
      void run() throws SQLException, InterruptedException;
    }

    /** The longest time in which a reader sees no new row, during an action and a while after. */
    private double longestGap(Action action) throws SQLException, InterruptedException {
      Map<Long, Long> firstSeen = new LinkedHashMap<>();
      Runnable look =
          () -> {
            long newest = visits.target.number("select max(id) from visits");
            firstSeen.putIfAbsent(newest, System.nanoTime());
            Uninterruptibles.sleepUninterruptibly(POLL);
          };
      try (var _ = new Repeating(look)) {
        Thread.sleep(FLOW.toMillis() / 2);
        action.run();
        Thread.sleep(FLOW.toMillis() / 2);
      }
      List<Long> times = new ArrayList<>(firstSeen.values());
      times.add(System.nanoTime());
      return IntStream.range(1, times.size())
              .mapToLong(i -> times.get(i) - times.get(i - 1))
              .max()
              .orElseThrow()
          / 1e9;
    }

    List<String> notes() {
      double one = Result.median(bytesOfOne);
      double all = Result.median(bytesOfAll);
      return List.of(
          String.format(
              Locale.ROOT,
              "altering 1 partition writes %s, %.1f%% of the %s for all %s",
              Amounts.bytes((long) one),
              100 * one / all,
              Amounts.bytes((long) all),
              Visits.PARTITIONS),
          String.format(
              Locale.ROOT,
              "new rows show at most %.2f s apart during a commit, %.2f s otherwise",
              Collections.max(commitGaps),
              Collections.max(quietGaps)),
          String.format(
              Locale.ROOT,
              "a scan takes %.2f s during the %.1f s of staging all, %.2f s otherwise",
              Result.median(busyQueries),
              Result.median(staging),
              Result.median(quietQueries)));
    }
  }

  /** Does something again and again, at least once, on a thread of its own until it is closed. */
  private static final class Repeating implements AutoCloseable {
    private final FutureTask<Boolean> task;
    private volatile boolean closed;

    Repeating(Runnable step) {
      task =
          new FutureTask<>(() -> {
            do {
              step.run();
            } while (!closed);
            return true;
          });
      new Thread(task, "bench").start();
    }

    @Override
    public void close() {
      closed = true;
      Futures.getUnchecked(task);
    }
  }
}
