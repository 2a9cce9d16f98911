package io.millrace.sandbox.bench.postgres;

import io.millrace.sandbox.bench.method.Bench;
import io.millrace.sandbox.bench.method.ReadyBlocks;
import io.millrace.sandbox.gitlab.Checksum;
import io.millrace.sandbox.gitlab.GitLab;
import io.millrace.sandbox.servers.ClickHouseServer;
import io.millrace.sandbox.servers.Loopback;
import io.millrace.sandbox.servers.PostgresDatabase;
import io.millrace.sandbox.servers.PostgresServer;
import io.millrace.sandbox.servers.Resources;
import io.millrace.sandbox.servers.Sandbox;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A GitLab database that tools copy. Every input ends with the same few new events, its tail, so an
 * empty input is just a tail. A tool that keeps order has caught up once the tail is readable.
 */
final class Source implements AutoCloseable {
  /** Enough rows that some pass through every channel of a job with two subtasks. */
  static final int TAIL = 200;

  private final PostgresServer server;
  private final ClickHouseServer clickHouse;
  private final GitLab gitLab;
  private final Map<Layout, ReadyBlocks> readyBlocks = new EnumMap<>(Layout.class);
  private final Map<Layout.Table, Checksum> checksums = new HashMap<>();
  private long events;
  private long lastId;

  Source(Bench bench, long projects, long events) {
    server = bench.sandbox().postgres();
    clickHouse = bench.sandbox().clickHouse();
    Sandbox.start(List.of(server, clickHouse));
    gitLab =
        GitLab.create(
            server.createDatabase("bench"),
            Math.toIntExact(3 + projects / 10),
            Math.toIntExact(1 + projects));
    database().execute(Resources.text(Source.class, "workloads.sql"));
    write("select add_events(" + events + ")");
  }

  PostgresDatabase database() {
    return gitLab.database();
  }

  long events() {
    return events;
  }

  long lastId() {
    return lastId;
  }

  /** Runs a statement and adds a tail, then leaves PostgreSQL with no work of its own to do. */
  void write(String sql) {
    database().execute(sql);
    gitLab.addEvents(TAIL);
    database().execute("vacuum (freeze, analyze)");
    database().execute("checkpoint");
    events = database().number("select count(*) from events");
    lastId = database().number("select max(id) from events");
    changed();
  }

  /** To be called after any change that did not go through {@link #write}. */
  void changed() {
    checksums.clear();
  }

  void addTail() {
    write("call change_nothing()");
  }

  /** Worked out once between two changes. */
  Checksum checksum(Layout.Table table) {
    return checksums.computeIfAbsent(table, t -> t.hash().sum(database(), t.truth()));
  }

  /** Made once for all the runs of a limit, during which the source does not change. */
  ReadyBlocks readyBlocks(Layout layout) {
    return readyBlocks.computeIfAbsent(layout, this::newBlocks);
  }

  private ReadyBlocks newBlocks(Layout layout) {
    return new ReadyBlocks(
        clickHouse,
        "events",
        layout::createEvents,
        lastId + 1,
        (from, before) ->
            "select %s, 0, 0 from %s where id >= %s and id < %s order by %s"
                .formatted(
                    String.join(", ", layout.events().columns()),
                    tableFunction(layout.events().truth()),
                    from,
                    before,
                    layout.sortKey()));
  }

  void dropReadyBlocks() {
    readyBlocks.values().forEach(ReadyBlocks::close);
    readyBlocks.clear();
  }

  /** ClickHouse's table function for one of this database's tables or views. */
  String tableFunction(String table) {
    return "postgresql(%s, '%s', %s)".formatted(address(), table, login());
  }

  String address() {
    return "'%s:%s', '%s'".formatted(Loopback.HOST, database().port(), database().name());
  }

  String login() {
    return "'%s', '%s'".formatted(database().user(), database().password());
  }

  /** Drops the slots and publications that a tool left, so that the next finds none. */
  void forgetTools() {
    database().execute("call forget_tools()");
  }

  @Override
  public void close() {
    server.dropDatabase(database());
  }
}
