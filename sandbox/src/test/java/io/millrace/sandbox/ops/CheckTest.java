package io.millrace.sandbox.ops;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.job.check.Blueprint;
import io.millrace.sandbox.SharedSandbox;
import io.millrace.sandbox.job.Command;
import io.millrace.sandbox.job.TestPipeline;
import io.millrace.sandbox.kafka.Topics;
import io.millrace.sandbox.servers.ClickHouseDatabase;
import io.millrace.sandbox.servers.ClickHouseServer;
import io.millrace.sandbox.servers.PostgresDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The commands {@code check}, {@code plan} and {@code retire}. */
class CheckTest {
  private TestPipeline pipeline;
  private PostgresDatabase source;
  private ClickHouseDatabase system;
  private @Nullable ClickHouseServer own;

  @BeforeEach
  void open() throws IOException {
    pipeline = new TestPipeline("check");
    system = SharedSandbox.clickHouse().database("system");
    source = pipeline.postgres();
    source.execute(
        """
        create table nodes (id int primary key, parent_id int); insert into nodes values (1, null), (2, null), (3, 1);
        create table t (id int primary key, node_id int, n int not null); insert into t values (1, 3, 5), (2, 3, 6)\
        """);
    pipeline.define(
        Topics.section()
            + """
            hierarchies: {tree: {postgres: nodes, parent: parent_id}}
            tables:
              t: {postgres: t, path: {hierarchy: tree, owners: node_id}}
              k: {kafka: %s, order-by: n, columns: {n: Int32}}
            """
                .formatted(pipeline.name()));
  }

  @AfterEach
  void close() throws Exception {
    pipeline.crash();
    if (own != null) {
      own.close();
    }
    pipeline.close();
  }

  private void edit(String pattern, String replacement) throws IOException {
    Files.writeString(
        pipeline.file(), Files.readString(pipeline.file()).replaceFirst(pattern, replacement));
  }

  private String succeed(Object... words) {
    Command.Result result = Command.here(words);
    assertThat(result.status()).as(result.output()).isZero();
    return result.output();
  }

  @Test
  void oneLookFindsSeveralMistakesOnSeveralServers() throws IOException {
    source.execute("alter table t drop constraint t_pkey; alter table nodes drop column parent_id");
    edit("database:", "user: " + ClickHouseServer.GUARDED_USER + ", database:");

    Command.Result result = Command.here("check", pipeline.file());

    assertThat(result.output()).contains("public.t has no key", "parent_id", "clickhouse.password");
    assertThat(result.status()).isEqualTo(2);
  }

  @Test
  void thePlansDdlIsAllThatTheJobWantsAndViewsThatWouldCountTwiceAreNamed() {
    Blueprint plan = Blueprint.of(pipeline.read());
    assertThat(succeed("check", pipeline.file())).doesNotContain("commit offsets");
    assertThat(system.rows("select name from databases where name = '" + pipeline.name() + "'"))
        .isEmpty();
    assertThat(source.rows("select pubname from pg_publication")).isEmpty();

    plan.clickhouse().forEach(system::execute);
    assertThat(Blueprint.of(pipeline.read()).clickhouse())
        .noneMatch(statement -> statement.contains("`t`") || statement.contains("`k`"));
    Stream.of(
            "materialized view sums engine SummingMergeTree order by path as select path, sum(n) n from t group by path",
            "materialized view anew refresh every 1 day engine MergeTree order by path as select path, sum(n) n from t final group by path",
            "table plain (n Int32) engine MergeTree order by n",
            "materialized view repeats to plain as select n from k",
            "table guarded (n Int32) engine MergeTree order by n settings non_replicated_deduplication_window = 1000",
            "materialized view sound to guarded as select n from k")
        .forEach(thing -> pipeline.clickHouse().execute("create " + thing));

    assertThat(
            succeed("check", pipeline.file())
                .lines()
                .filter(line -> line.contains("materialized view")))
        .satisfiesExactlyInAnyOrder(
            sums -> assertThat(sums).contains(".sums aggregates every insert", "docs/querying.md"),
            repeats ->
                assertThat(repeats)
                    .contains(".repeats can count an insert twice", "`plain` MODIFY SETTING"));
  }

  @Test
  void thePlansGrantsAreEnoughToRunAndRetireLeavesNothing() throws Exception {
    String user = pipeline.name();
    source.execute("create role " + user + " login password 'secret'");
    edit("user: postgres, password: '.*'", "user: " + user + ", password: secret");
    Files.writeString(
        pipeline.dir().resolve("streams.json"),
        "{\"streams\": {\"beats\": {\"topics\": [\"%s.beats\"], \"canary_events_enabled\": true}}}"
            .formatted(user));
    edit("tables:", "streams: {config: streams.json}\ntables:");
    Blueprint plan = Blueprint.of(pipeline.read());
    ClickHouseDatabase target = moveToAServerWithUsers(plan);
    assertThat(Command.here("check", pipeline.file()).output())
        .contains(plan.grants().get(0).replace("`default`", "`none`"))
        .contains(plan.postgres());

    plan.postgres().forEach(source::execute);
    edit("user: none", "user: least");
    Topics.send(user + ".beats", "{'n': 1}");
    Topics.send(pipeline.name(), "{'n': 1}", "{'n': 'dead'}");
    pipeline.start(1);
    pipeline.awaitCaughtUp();
    source.execute(
        "update nodes set parent_id = 2 where id = 3; alter table t add m int default 9; alter table t alter n drop not null");
    pipeline.awaitCaughtUp();
    pipeline.await(
        "a pulse",
        () ->
            Command.here("status", pipeline.file())
                .output()
                .matches("(?s).*\nk +streaming +\\d.*"));
    assertThat(target.rows("select distinct path, m from t final"))
        .containsExactly(List.of("2/3/", "9"));

    succeed("verify", pipeline.file());
    pipeline.stop();
    edit("user: least", "user: most");
    edit(
        "n: Int32}",
        "n: {type: Int32, codec: ZSTD}, _timestamp: DateTime}, indexes: {i: n TYPE minmax GRANULARITY 1}, settings: {merge_with_ttl_timeout: 60}, retention: {column: _timestamp, keep: 9d}");
    pipeline.start(1);
    pipeline.await("the new retention", () -> target.value("show create k").contains("TTL"));
    succeed("dead-letters", "purge", pipeline.file());
    succeed(
        "alter",
        "commit",
        pipeline.file(),
        succeed("alter", "submit", pipeline.file(), "ALTER TABLE t UPDATE n = 0 WHERE id = 1")
            .strip()
            .replaceFirst("(?s).*\n", ""));
    succeed("compact", pipeline.file(), "--cold-after", "0s");
    assertThat(Command.here("retire", pipeline.file(), "--yes").status()).isEqualTo(1);
    pipeline.stop();
    succeed("rewind", pipeline.file(), "--to", "start");

    assertThat(target.rows("show tables like '\\_millrace\\_%'"))
        .hasSizeGreaterThan(7)
        .allSatisfy(own -> assertThat(plan.clickhouse()).anyMatch(it -> it.contains(own.get(0))));
    source.execute("alter publication millrace_" + user + " owner to " + user);
    assertThat(Command.here("retire", pipeline.file()).output())
        .contains("would drop", "publication");
    succeed("retire", pipeline.file(), "--yes");
    assertThat(succeed("retire", pipeline.file())).contains("no slot and no publication");
  }

  /** They have no grant, the least, and the most. The pipeline begins as the first. */
  private ClickHouseDatabase moveToAServerWithUsers(Blueprint plan) throws IOException {
    Path dir = pipeline.dir().resolve("clickhouse");
    addUser(dir, "none", List.of("GRANT SHOW TABLES ON " + pipeline.name() + ".*"));
    addUser(dir, "least", plan.grants());
    addUser(
        dir,
        "most",
        Stream.concat(
                plan.grants().stream(),
                plan.furtherGrants().values().stream().flatMap(List::stream))
            .toList());
    own = new ClickHouseServer(dir);
    own.start();
    edit("url: 'http.*', database:", "url: '" + own.url() + "', user: none, database:");
    return own.database(pipeline.name());
  }

  /** The sandbox's ClickHouse takes users only from files, when it starts. */
  private static void addUser(Path server, String user, List<String> grants) throws IOException {
    Files.writeString(
        Files.createDirectories(server.resolve("users.d")).resolve(user + ".xml"),
        "<clickhouse><users><%1$s><password/><grants>%2$s</grants></%1$s></users></clickhouse>"
            .formatted(
                user,
                grants.stream()
                    .map(grant -> "<query>" + grant.replaceFirst(" TO .*", "") + "</query>")
                    .collect(joining())));
  }
}
