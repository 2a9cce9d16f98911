package io.millrace.sandbox.job;

import static io.millrace.sandbox.job.Contents.assertSame;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.job.cli.Waiter;
import io.millrace.sandbox.gitlab.Checksum;
import io.millrace.sandbox.gitlab.GitLab;
import io.millrace.sandbox.servers.ChildProcess;
import io.millrace.sandbox.servers.ClickHouseDatabase;
import io.millrace.sandbox.servers.PostgresDatabase;
import java.io.File;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** The product as a user runs it: a process that is killed, stopped and started again. */
@EnabledIfSystemProperty(named = "scale", matches = "true")
class GitLabJobTest {
  private static final int GROUPS = 60;
  private static final int PROJECTS = 300;
  private static final int EVENTS = 30_000;
  private static final int MOST_WHILE_WAITING = 40;
  private static final Duration POLL = Duration.ofMillis(250);

  private static final String TABLES =
      """
      hierarchies:
        groups:
          postgres: namespaces
          ancestors: traversal_ids
          prefix: organization_id
          paths-table: namespace_paths
          links:
            projects: {postgres: projects, node: project_namespace_id, paths-table: project_paths}
      x-path: &path
        hierarchy: groups
        owners: [{column: project_id, link: projects}, group_id, personal_namespace_id]
      tables:
        mirror: {postgres: events}
        projects: {postgres: projects, exclude: runners_token}
        by_id: {postgres: events, path: *path, order-by: id, partition-by: toYear(created_at)}
        reviews:
          postgres: events
          path: *path
          order-by: [path, author_id, created_at, id]
          partition-by: toYear(created_at)
          filter: "target_type == null ? action > 8 : target_type in ['Note', 'MergeRequest']"
      """;
  private static final String REVIEWS =
      "events_with_paths where target_type in ('Note', 'MergeRequest')"
          + " or (target_type is null and action > 8)";

  private final Random random = new Random(3);
  private TestPipeline pipeline;
  private PostgresDatabase source;
  private ClickHouseDatabase target;

  @BeforeEach
  void createGitLab() throws Exception {
    pipeline = new TestPipeline("gitlab");
    source = pipeline.postgres();
    target = pipeline.clickHouse();
    GitLab.create(source, GROUPS, PROJECTS).addEvents(EVENTS);
    // These come back in the course of the test, after their events.
    source.execute("delete from projects where id % 10 = 0");
    pipeline.define(TABLES);
  }

  @AfterEach
  void drop() throws Exception {
    pipeline.close();
  }

  @Test
  void theTablesEqualTheirSourcesAfterAKillAStopAndARescale() throws Exception {
    try (ChildProcess job = Command.startJob(pipeline, 2)) {
      writeUntilCaughtUp(job);
      write(30);
      job.kill();
    }
    write(20);

    try (ChildProcess job = Command.startJob(pipeline, 2)) {
      writeUntilCaughtUp(job);
      assertThat(Command.run("wait", pipeline)).isEqualTo(new Command.Result(0, ""));
      assertEqualTables();
      write(20);
      assertThat(job.stop(ChildProcess.Signal.TERM)).as(Files.readString(job.log())).isZero();
    }
    File[] savepoints = pipeline.stateDir().resolve("savepoints").toFile().listFiles();
    assertThat(savepoints).hasSize(1);
    assertThat(new File(savepoints[0], "_metadata")).isFile();
    write(20);

    Command.Result stateless =
        Command.run("run", pipeline, "--state-dir", pipeline.dir().resolve("empty"));
    assertThat(stateless.status()).isOne();
    assertThat(stateless.output()).contains("--state-dir of the earlier run").hasLineCount(1);

    try (ChildProcess job = Command.startJob(pipeline, 3)) {
      writeUntilCaughtUp(job);
      Waiter.await(pipeline.read(), TestPipeline.LIMIT);
      assertEqualTables();
      assertThat(job.log()).content().contains(savepoints[0].getName()).doesNotContain("Loading");
    }
  }

  /** Writes while the job starts, and returns once it holds what was there at the call. */
  private void writeUntilCaughtUp(ChildProcess job) throws Exception {
    FutureTask<Boolean> waiting =
        new FutureTask<>(() -> {
          Waiter.await(pipeline.read(), TestPipeline.LIMIT);
          return true;
        });
    new Thread(waiting, "wait").start();
    AtomicInteger polls = new AtomicInteger();
    try {
      job.await(
          "catching up",
          TestPipeline.LIMIT,
          POLL,
          () -> {
            write(polls.getAndIncrement() < MOST_WHILE_WAITING ? 1 : 0);
            return waiting.isDone();
          });
      waiting.get();
    } finally {
      waiting.cancel(true);
    }
  }

  private void write(int transactions) {
    for (int i = 0; i < transactions; i++) {
      source.execute(change() + ";" + change() + ";" + change());
    }
  }

  private String change() {
    int group = 1 + random.nextInt(GROUPS);
    int project = 1 + random.nextInt(PROJECTS);
    int namespace = 2 * GROUPS + 1 + random.nextInt(PROJECTS);
    String events = " where id between %1$d and %1$d + 30".formatted(random.nextInt(EVENTS));
    List<String> changes =
        List.of(
            "select add_events(50)",
            "update events set action = 13 - action, author_id = " + group + events,
            "update events set project_id = nullif(" + project + " % 100, 1)" + events,
            "update events set created_at = created_at - interval '400 days'" + events,
            "delete from events" + events,
            "select transfer(%d, %d)".formatted(group, 1 + random.nextInt(GROUPS)),
            "select transfer(%d, %d)".formatted(namespace, group),
            "delete from projects where id = " + project,
            """
            insert into projects values (%d, 'again', %d, 'secret')
            on conflict (id) do update set project_namespace_id = excluded.project_namespace_id\
            """
                .formatted(project - project % 5, namespace));
    return changes.get(random.nextInt(changes.size()));
  }

  private void assertEqualTables() {
    assertThat(Checksum.of(target, "mirror final", Checksum.EVENT))
        .isEqualTo(Checksum.of(source, "events", Checksum.EVENT));
    for (String paths : List.of("namespace_paths", "project_paths")) {
      assertSame(
          paths,
          target.rows("select id, path from " + paths + " final"),
          source.rows("select id, path from " + paths));
    }
    assertEqualEvents("by_id", "events_with_paths");
    assertEqualEvents("reviews", REVIEWS);
    assertSame(
        "projects",
        target.rows("select * except (_version, _deleted) from projects final"),
        source.rows("select id, name, project_namespace_id from projects"));
  }

  private void assertEqualEvents(String table, String from) {
    List<List<String>> paths = source.rows("select id, path from " + from);
    for (String query : Reads.of(table, "id", "path")) {
      assertSame(query, target.rows(query), paths);
    }
    assertThat(Checksum.of(target, table + " final", Checksum.EVENT_WITH_PATH))
        .isEqualTo(Checksum.of(source, from, Checksum.EVENT_WITH_PATH));
  }
}
