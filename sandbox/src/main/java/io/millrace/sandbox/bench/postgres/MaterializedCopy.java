package io.millrace.sandbox.bench.postgres;

import static java.util.stream.Collectors.joining;

import io.millrace.sandbox.bench.method.Bench;
import java.util.function.BooleanSupplier;

/** ClickHouse's MaterializedPostgreSQL engine. It cannot be detached, so its server is paused. */
final class MaterializedCopy extends Replicator {
  // By default it sleeps for up to ten seconds once it has found the WAL idle.
  private static final String CREATE =
      """
      create database %s engine MaterializedPostgreSQL(%s, %s)
      settings materialized_postgresql_tables_list = '%s',
               materialized_postgresql_backoff_max_ms = 200,
               allow_experimental_database_materialized_postgresql = 1
      """;

  private boolean paused;

  MaterializedCopy(Bench bench, Source source, Layout layout) {
    super("peer", bench, source, layout);
  }

  @Override
  void start() {
    if (paused) {
      resume();
      return;
    }
    String tables = layout.tables().stream().map(Layout.Table::name).collect(joining(","));
    system().execute(CREATE.formatted(target.name(), source.address(), source.login(), tables));
  }

  @Override
  void await(String goal, BooleanSupplier reached) {
    bench.sandbox().clickHouse().await(goal, Bench.PATIENCE, POLL, reached);
  }

  @Override
  void stop() {
    bench.sandbox().clickHouse().pause();
    paused = true;
  }

  @Override
  public void close() {
    resume();
    super.close();
  }

  private void resume() {
    bench.sandbox().clickHouse().resume();
    paused = false;
  }

  /** The engine adds FINAL by itself. */
  @Override
  String readable(String table) {
    return table;
  }
}
