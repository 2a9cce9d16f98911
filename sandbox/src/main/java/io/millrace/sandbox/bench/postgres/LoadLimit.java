package io.millrace.sandbox.bench.postgres;

import io.millrace.connectors.row.Refusal;
import io.millrace.sandbox.bench.method.Bench;
import io.millrace.sandbox.servers.SideBySide;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/** The limit of a load: two binary COPYs into nothing, beside an insert of ready blocks. */
final class LoadLimit extends Copy {
  private static final String MIDDLE_PAGE =
      "select format('''(%s,0)''', relpages / 2) from pg_class where relname = 'events'";

  private final AtomicLong copied = new AtomicLong();

  LoadLimit(Bench bench, Source source, Layout layout) {
    super("limit", bench, source, layout);
  }

  @Override
  protected void prepare() {
    createEvents();
    source.readyBlocks(layout);
  }

  @Override
  protected void run() {
    String middle = source.database().value(MIDDLE_PAGE);
    SideBySide.run(
        List.of(
            () -> discard("ctid < " + middle),
            () -> discard("ctid >= " + middle),
            () -> source.readyBlocks(layout).insertInto(target)));
    if (copied.get() != source.events()) {
      throw new Refusal("COPY gave %s rows of %s.".formatted(copied, source.events()));
    }
  }

  private void discard(String half) {
    try (Connection connection = source.database().connect();
        Statement statement = connection.createStatement()) {
      statement.execute(
          "set enable_seqscan = off; set max_parallel_workers_per_gather = 0; set jit = off");
      copied.addAndGet(
          statement.executeLargeUpdate(
              "copy (select * from events where %s) to '/dev/null' (format binary)"
                  .formatted(half)));
    } catch (SQLException e) {
      throw new IllegalStateException("PostgreSQL: " + e.getMessage(), e);
    }
  }
}
