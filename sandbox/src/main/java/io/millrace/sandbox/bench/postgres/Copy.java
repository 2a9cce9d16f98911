package io.millrace.sandbox.bench.postgres;

import io.millrace.sandbox.bench.method.Bench;
import io.millrace.sandbox.servers.ClickHouseDatabase;
import io.millrace.sandbox.servers.Database;

/** One tool's copy of a source, in a ClickHouse database of its own. */
abstract class Copy implements AutoCloseable {
  final Bench bench;
  final Source source;
  final Layout layout;
  final ClickHouseDatabase target;

  Copy(String tool, Bench bench, Source source, Layout layout) {
    this.bench = bench;
    this.source = source;
    this.layout = layout;
    this.target = bench.sandbox().clickHouse().database(Database.freshName(tool));
  }

  /** Whatever comes before the clock starts. */
  void prepare() {}

  /** Starts the tool, and returns when all that the source holds is readable. */
  abstract void run();

  /** Ends whatever the tool has running. */
  void end() {}

  final double timeAndCheck() {
    prepare();
    double seconds = Bench.secondsOf(this::run);
    check();
    return seconds;
  }

  final void check() {
    for (Layout.Table table : layout.tables()) {
      table.hash().check(target, readable(table.name()), source.checksum(table));
    }
  }

  /** How a query names a table to see its live rows only. */
  String readable(String table) {
    return table + " final";
  }

  final ClickHouseDatabase system() {
    return bench.sandbox().clickHouse().database("system");
  }

  final void createEvents() {
    system().execute("create database " + target.name());
    layout.createEvents(target);
  }

  @Override
  public final void close() {
    end();
    bench.sandbox().clickHouse().dropDatabase(target);
  }
}
