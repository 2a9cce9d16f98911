package io.millrace.sandbox.bench.postgres;

import io.millrace.sandbox.bench.method.Bench;
import io.millrace.sandbox.bench.method.Trial;
import io.millrace.sandbox.servers.ClickHouseDatabase;
import io.millrace.sandbox.servers.Database;

/** One tool's copy of a source, in a ClickHouse database of its own. */
abstract class Copy extends Trial {
  final Source source;
  final Layout layout;

  Copy(String tool, Bench bench, Source source, Layout layout) {
    super(bench, bench.sandbox().clickHouse().database(Database.freshName(tool)));
    this.source = source;
    this.layout = layout;
  }

  @Override
  public final void check() {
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
}
