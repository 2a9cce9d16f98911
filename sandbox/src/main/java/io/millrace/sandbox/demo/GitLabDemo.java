package io.millrace.sandbox.demo;

import static java.lang.System.out;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.sandbox.gitlab.Checksum;
import io.millrace.sandbox.gitlab.GitLab;
import io.millrace.sandbox.launch.MillraceProcess;
import io.millrace.sandbox.servers.ClickHouseDatabase;
import io.millrace.sandbox.servers.PostgresDatabase;
import io.millrace.sandbox.servers.PostgresServer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.apache.commons.io.input.Tailer;
import org.apache.commons.io.input.TailerListenerAdapter;

/** Loads GitLab's events with their paths, and follows a group into another organisation. */
final class GitLabDemo {
  private static final int GROUPS = 500;
  private static final int PROJECTS = 5_000;
  private static final int EVENTS = 500_000;
  private static final int NEW_PARENT = 2;
  private static final Duration POLL = Duration.ofMillis(50);
  private final Examples examples;
  private final ClickHouseDatabase target;

  GitLabDemo(Examples examples) {
    this.examples = examples;
    this.target = examples.sandbox().clickHouse().database("analytics");
  }

  /** Returns whether ClickHouse ended up equal to PostgreSQL. */
  boolean play() {
    PostgresServer postgres = examples.sandbox().postgres();
    examples.startServers(postgres);
    out.printf("Making up %,d groups, %,d projects and %,d events.%n", GROUPS, PROJECTS, EVENTS);
    GitLab gitLab = GitLab.create(postgres.database(), GROUPS, PROJECTS);
    gitLab.addEvents(EVENTS);

    out.printf("%n$ millrace run examples/gitlab.yaml --state-dir state --parallelism 2%n");
    try (var job = examples.run("gitlab", postgres, 2)) {
      Tailer progress = echo(job.process().log());
      try (progress) {
        job.awaitCaughtUp(Examples.PATIENCE);
      }
      transferBusiestGroup(gitLab, job);
      return compare(gitLab.database())
          && new AlterDemo(job.pipeline(), gitLab.database(), target).play();
    }
  }

  private Tailer echo(Path log) {
    return Tailer.builder()
        .setPath(log)
        .setCharset(UTF_8)
        .setDelayDuration(POLL)
        .setTailerListener(
            new TailerListenerAdapter() {
              @Override
              public void handle(String line) {
                out.println("  " + line);
              }
            })
        .get();
  }

  private void transferBusiestGroup(GitLab gitLab, MillraceProcess job) {
    long group =
        gitLab
            .database()
            .number(
                """
                select traversal_ids[2] from namespaces
                where organization_id = 1 and cardinality(traversal_ids) > 2
                group by 1 order by count(*) desc, 1 limit 1
                """);
    long events = show(group);
    out.printf("%nTransferring group %s to organisation %s, in PostgreSQL.%n", group, NEW_PARENT);
    String newPath = "%1$s/%1$s/%2$s/".formatted(NEW_PARENT, group);
    gitLab.transfer(group, NEW_PARENT);
    long start = System.nanoTime();
    job.process()
        .await(
            "moving the events",
            Examples.PATIENCE,
            POLL,
            () -> target.number("select count() " + under(newPath)) == events);
    out.printf(
        "All its events had their new paths %.1f s later.%n", (System.nanoTime() - start) / 1e9);
    job.awaitCaughtUp(Examples.PATIENCE);
    show(group);
  }

  private static String under(String path) {
    return "from events final where startsWith(path, '" + path + "')";
  }

  /** Prints a group's first events, and returns how many it has. */
  private long show(long group) {
    String path = target.value("select path from namespace_paths final where id = " + group);
    String events = under(path);
    long count = target.number("select count() " + events);
    out.printf(
        "%nClickHouse has %,d events under group %s, whose path is %s%n", count, group, path);
    String line = "  %6s  %-10s  %-12s  %s%n";
    out.printf(line, "id", "created", "target", "path");
    String first =
        "select id, toDate(created_at), target_type, path " + events + " order by id limit 5";
    target.rows(first).forEach(row -> out.printf(line, row.toArray()));
    return count;
  }

  private boolean compare(PostgresDatabase source) {
    out.printf("%nChecking ClickHouse against the same joins in PostgreSQL.%n");
    List<String> project = List.of("id", "name", "project_namespace_id");
    return !List.of(
            isEqual("events", source, "events_with_paths", Checksum.EVENT_WITH_PATH),
            isEqual("projects", source, "projects", project),
            isEqual("namespace_paths", source, "namespace_paths", Checksum.PATH),
            isEqual("project_paths", source, "project_paths", Checksum.PATH))
        .contains(false);
  }

  private boolean isEqual(
      String table, PostgresDatabase source, String view, List<String> columns) {
    Checksum copied = Checksum.of(target, table + " final", columns);
    Checksum right = Checksum.of(source, view, columns);
    boolean equal = copied.equals(right);
    out.printf(
        "  %-16s %s%n",
        table,
        equal
            ? "equal, %,d rows".formatted(right.rows())
            : "DIFFERENT: ClickHouse has %s, PostgreSQL has %s".formatted(copied, right));
    return equal;
  }
}
