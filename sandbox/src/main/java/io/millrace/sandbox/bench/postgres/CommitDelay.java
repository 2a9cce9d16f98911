package io.millrace.sandbox.bench.postgres;

import static java.util.stream.Collectors.joining;

import io.millrace.connectors.row.Refusal;
import io.millrace.sandbox.bench.method.Bench;
import io.millrace.sandbox.bench.method.Contender;
import io.millrace.sandbox.bench.method.Result;
import io.millrace.sandbox.bench.method.Workload;
import io.millrace.sandbox.servers.SideBySide;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;

/**
 * The 99th percentile of the time from a commit until it is readable, while a hundred transactions
 * a second each insert a hundred rows into three tables.
 */
record CommitDelay(String name, String checkpointInterval, List<Contender> contenders)
    implements Workload {
  private static final int TRANSACTIONS = 3_000;
  private static final int CHANGES_IN_EACH = 100;
  private static final long PERIOD_NANOS = 10_000_000;
  private static final long MOST_LATE_NANOS = 2_000_000_000;
  private static final List<Layout.Table> TABLES = Layout.THREE_MIRRORS.tables();

  /** Gives each table's highest id, in the order of {@link #TABLES}. */
  private static final String TRANSACTION =
      """
      select currval('events_id_seq'), currval('namespaces_id_seq'), currval('projects_id_seq')
      from add_events(80) events, add_projects(10, 1) projects
      """;

  private record Commit(long nanos, List<Long> lastIds) {
    boolean isWithin(List<Long> ids) {
      return IntStream.range(0, ids.size()).allMatch(i -> lastIds.get(i) <= ids.get(i));
    }
  }

  @Override
  public Result measure(Contender contender, Bench bench) {
    long transactions = bench.scaled(TRANSACTIONS);
    try (var source = new Source(bench, 0, 0);
        Replicator tool =
            contender == Contender.MILLRACE
                ? new MillraceCopy(bench, source, Layout.THREE_MIRRORS, checkpointInterval)
                : Replicator.of(contender, bench, source, Layout.THREE_MIRRORS)) {
      tool.follow();
      p99(tool, 1 + transactions / 3); // Warms the tool up.
      List<Double> seconds = bench.repeat(() -> p99(tool, transactions));
      List<String> notes = List.of("p99 at 10,000 changes a second");
      return Result.ofDelay(name, contender, transactions * CHANGES_IN_EACH, seconds, notes);
    }
  }

  private static double p99(Replicator tool, long transactions) {
    Queue<Commit> unseen = new ConcurrentLinkedQueue<>();
    var written = new AtomicBoolean();
    List<Long> delays = new ArrayList<>();
    Runnable writer =
        () -> {
          try {
            write(tool.source, transactions, unseen);
          } finally {
            written.set(true);
          }
        };
    Runnable watcher =
        () ->
            tool.await(
                "showing every commit",
                () -> {
                  look(tool, unseen, delays);
                  return written.get() && unseen.isEmpty();
                });
    SideBySide.run(List.of(writer, watcher));
    tool.source.changed();
    tool.check();
    delays.sort(null);
    return delays.get((int) Math.ceil(delays.size() * 0.99) - 1) / 1e9;
  }

  private static void write(Source source, long transactions, Queue<Commit> unseen) {
    try (Connection connection = source.database().connect();
        PreparedStatement transaction = connection.prepareStatement(TRANSACTION)) {
      long due = System.nanoTime();
      for (long i = 0; i < transactions; i++, due += PERIOD_NANOS) {
        LockSupport.parkNanos(due - System.nanoTime());
        try (ResultSet ids = transaction.executeQuery()) {
          ids.next();
          unseen.add(
              new Commit(
                  System.nanoTime(), List.of(ids.getLong(1), ids.getLong(2), ids.getLong(3))));
        }
        if (System.nanoTime() - due > MOST_LATE_NANOS) {
          throw new Refusal(
              "PostgreSQL fell behind 10,000 changes a second. Run this on an idle machine.");
        }
      }
    } catch (SQLException e) {
      throw new IllegalStateException("PostgreSQL: " + e.getMessage(), e);
    }
  }

  /** Records the delay of each commit that has become readable, reading only the newest rows. */
  private static void look(Replicator tool, Queue<Commit> unseen, List<Long> delays) {
    Commit oldest = unseen.peek();
    if (oldest == null) {
      return;
    }
    String query =
        IntStream.range(0, TABLES.size())
            .mapToObj(i ->
                "(select max(id) from %s where id >= %s)"
                    .formatted(TABLES.get(i).name(), oldest.lastIds().get(i)))
            .collect(joining(", ", "select ", ""));
    List<Long> readable = tool.target.rows(query).getFirst().stream().map(Long::valueOf).toList();
    long now = System.nanoTime();
    for (Commit next = oldest; next != null && next.isWithin(readable); next = unseen.peek()) {
      delays.add(now - unseen.remove().nanos());
    }
  }
}
