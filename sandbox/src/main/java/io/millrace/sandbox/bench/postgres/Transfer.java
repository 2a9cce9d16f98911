package io.millrace.sandbox.bench.postgres;

import io.millrace.sandbox.bench.method.Bench;
import io.millrace.sandbox.bench.method.Contender;
import io.millrace.sandbox.bench.method.Result;
import io.millrace.sandbox.bench.method.Workload;
import io.millrace.sandbox.servers.PostgresDatabase;
import java.util.List;

/**
 * From the transfer of a busy group until its events are at the new path and gone from the old.
 *
 * @param copies how often the table holds the other events. ClickHouse makes the copies itself.
 */
record Transfer(String name, int copies) implements Workload {
  private static final long FIRST_COPIED_ID = 1L << 40;
  private static final int MOVED_EVENTS = 100_000;
  private static final int OTHER_EVENTS = 2_000_000;
  private static final int OTHER_PROJECTS = 10_000;

  @Override
  public boolean isOptional() {
    return copies > 1;
  }

  @Override
  public List<Contender> contenders() {
    return List.of(Contender.MILLRACE);
  }

  @Override
  public Result measure(Contender contender, Bench bench) {
    long moved = bench.scaled(MOVED_EVENTS);
    try (var source = new Source(bench, bench.scaled(OTHER_PROJECTS), bench.scaled(OTHER_EVENTS));
        Replicator tool = Replicator.of(contender, bench, source, Layout.PATHS)) {
      source.write("call add_busy_group(" + moved + ")");
      long group = source.database().number("select max(id) from namespaces where type = 'Group'");
      tool.follow();
      copyOthers(tool, group);
      long rows = tool.target.number("select count() from events");
      List<Double> seconds = bench.repeat(() -> time(tool, group, moved));
      source.changed();
      Layout.Table events = Layout.PATHS.events();
      events
          .hash()
          .check(
              tool.target, "events final where id < " + FIRST_COPIED_ID, source.checksum(events));
      String note = "in a table of %,d events".formatted(rows);
      return Result.ofDelay(name(), contender, moved, seconds, List.of(note));
    }
  }

  private void copyOthers(Replicator tool, long group) {
    String path =
        tool.source.database().value("select path from namespace_paths where id = " + group);
    tool.target.execute(
        "insert into events select * replace (id + copy * %d as id) from (select * from events where not startsWith(path, '%s')) array join range(1, %d) as copy"
            .formatted(FIRST_COPIED_ID, path, copies));
    tool.await("the end of merges", () -> tool.system().number("select count() from merges") == 0);
  }

  private static double time(Replicator tool, long group, long events) {
    PostgresDatabase database = tool.source.database();
    // A new parent in the other organisation, so that no earlier run left rows under its path.
    String parent =
        database.value(
            "select add_namespace('Group', 3 - organization_id) from namespaces where id = "
                + group);
    String path = "select path from namespace_paths where id = ";
    String moved =
        """
        select countIf(not _deleted and startsWith(path, '%1$s')) >= %3$s
           and countIf(_deleted and startsWith(path, '%2$s')) >= %3$s
        from events where startsWith(path, '%1$s') or startsWith(path, '%2$s')
        """
            .formatted(database.value(path + parent), database.value(path + group), events);
    database.execute("select transfer(%s, %s)".formatted(group, parent));
    return Bench.secondsOf(
        () -> tool.await("moving the events", () -> tool.target.number(moved) == 1));
  }
}
