package io.millrace.sandbox.demo;

import static java.lang.System.out;

import io.millrace.connectors.clickhouse.server.ClickHouse;
import io.millrace.job.alter.Alter;
import io.millrace.job.alter.Alters;
import io.millrace.job.pipeline.Pipeline;
import io.millrace.sandbox.gitlab.Checksum;
import io.millrace.sandbox.servers.ClickHouseDatabase;
import io.millrace.sandbox.servers.PostgresDatabase;
import java.sql.SQLException;

/** Erases one author's events by a staged alter, while the job runs. */
final class AlterDemo {
  private final Pipeline pipeline;
  private final PostgresDatabase source;
  private final ClickHouseDatabase target;

  AlterDemo(Pipeline pipeline, PostgresDatabase source, ClickHouseDatabase target) {
    this.pipeline = pipeline;
    this.source = source;
    this.target = target;
  }

  /** Returns whether just that author's events went, and only at the commit. */
  boolean play() {
    String author = "author_id = " + source.value("select author_id from events where id = 1");
    String statement = "ALTER TABLE events DELETE WHERE " + author;
    String count = "select count() from events final where " + author;
    long events = source.number("select count(*) from events where " + author);
    try (ClickHouse clickhouse = pipeline.clickhouse().connect()) {
      out.printf("%n$ millrace alter submit examples/gitlab.yaml \"%s\"%n", statement);
      Alter alter =
          new Alters(
                  pipeline,
                  clickhouse,
                  "demo",
                  Alters.DEFAULT_WORKERS,
                  line -> out.println("  " + line))
              .submit(statement);
      alter.stage();
      long staged = target.number(count);
      out.printf(
          "  %s%nIt is staged, and readers still see the author's %,d events.%n",
          alter.row().id(), staged);

      out.printf("%n$ millrace alter commit examples/gitlab.yaml %s%n", alter.row().id());
      long held = alter.commit().orElseThrow().toMillis();
      long stored = target.number(count.replace(" final", ""));
      out.printf(
          "The table took no rows for %s ms. It has %s of them, old versions included.%n",
          held, stored);

      Checksum others =
          Checksum.of(source, "events_with_paths where not " + author, Checksum.EVENT_WITH_PATH);
      boolean kept = Checksum.of(target, "events final", Checksum.EVENT_WITH_PATH).equals(others);
      out.printf(
          "The other %,d events %s PostgreSQL's.%n",
          others.rows(), kept ? "equal" : "are DIFFERENT from");
      return staged == events && stored == 0 && kept;
    } catch (SQLException | InterruptedException e) {
      throw new IllegalStateException(e.getMessage(), e);
    }
  }
}
