package io.millrace.job.verify;

import io.millrace.connectors.clickhouse.server.ClickHouse;
import io.millrace.connectors.postgres.catalog.Postgres;
import io.millrace.connectors.postgres.catalog.PostgresServer;
import io.millrace.connectors.postgres.catalog.SlotUse;
import io.millrace.connectors.postgres.stream.Requests;
import io.millrace.connectors.row.Refusal;
import io.millrace.job.pipeline.Pipeline;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.function.Predicate;
import org.apache.flink.runtime.client.JobExecutionException;
import org.apache.flink.util.ExceptionUtils;

/**
 * What {@code millrace verify} does: checksums, then rows, then the suspects again until they
 * settle.
 */
public final class Verification implements AutoCloseable {
  /** For more differences than this in one table, a load is the better way. */
  private static final int MOST_REPAIRS = 10_000;

  private static final int MOST_ROUNDS = 6;

  /** Returns once all that PostgreSQL holds now is in ClickHouse. */
  public interface Wait {
    void await() throws InterruptedException;
  }

  private final Pipeline pipeline;
  private final Servers servers;
  private final Wait wait;
  private final BatchCluster cluster;

  public Verification(Pipeline pipeline, Wait wait) throws Exception {
    this.pipeline = pipeline;
    this.servers = new Servers(postgresOf(pipeline), pipeline.clickhouse());
    this.wait = wait;
    this.cluster = new BatchCluster();
  }

  private static PostgresServer postgresOf(Pipeline pipeline) {
    PostgresServer server = pipeline.postgres();
    if (server == null) {
      throw new Refusal(
          "The pipeline %s reads nothing from PostgreSQL, so there is nothing to compare. `verify` does not cover Kafka tables."
              .formatted(pipeline.name()));
    }
    return server;
  }

  /** The names of the tables that can be compared. */
  public static List<String> tables(Pipeline pipeline) {
    return postgresOf(pipeline).ask(pipeline::postgresTables);
  }

  /**
   * The verdicts on all the tables that were compared.
   *
   * @param jobRunning if not, a difference may be a change that the job has yet to write
   */
  public record Report(boolean equal, boolean jobRunning, List<Verdict> tables) {}

  private enum Goal {
    COMPARE,
    REPAIR
  }

  public Report compare(Predicate<String> tables) throws InterruptedException {
    return explained(tables, Goal.COMPARE);
  }

  /** Compares, mends what differs through the running job, and compares those keys again. */
  public Report repair(Predicate<String> tables) throws InterruptedException {
    return explained(tables, Goal.REPAIR);
  }

  private Report explained(Predicate<String> tables, Goal goal) throws InterruptedException {
    try {
      return run(tables, goal);
    } catch (SQLException | JobExecutionException e) {
      throw ExceptionUtils.findThrowable(e, Refusal.class)
          .or(() -> servers.explain(e))
          .orElseThrow(() -> new IllegalStateException(e));
    }
  }

  private Report run(Predicate<String> tables, Goal goal)
      throws SQLException, JobExecutionException, InterruptedException {
    try (Postgres postgres = servers.openPostgres();
        ClickHouse clickhouse = pipeline.clickhouse().connect()) {
      boolean running = SlotUse.read(postgres, pipeline.name()).filter(SlotUse::active).isPresent();
      if (running) {
        wait.await();
      } else if (goal == Goal.REPAIR) {
        throw new Refusal(
            "The job of %s is not running, and a repair goes through it. Start it, and try again."
                .formatted(pipeline.name()));
      }
      List<Findings> findings =
          Subjects.of(pipeline, postgres, clickhouse, tables).stream().map(Findings::new).toList();
      CopySql copySql = new CopySql(clickhouse.sql());
      Comparison comparison = new Comparison(cluster, servers, copySql, findings);
      int version = postgres.connection().getMetaData().getDatabaseMajorVersion();
      comparison.rows(comparison.sums(Digest.of(version)));
      if (running) {
        settle(comparison, findings);
      } else {
        findings.forEach(Findings::confirmOpen);
      }
      List<Findings> mendable =
          findings.stream().filter(each -> each.differing() > 0 && !needsLoad(each)).toList();
      if (goal == Goal.REPAIR && !mendable.isEmpty()) {
        mend(postgres, copySql, mendable);
        settle(comparison, mendable);
      }
      List<Verdict> verdicts =
          findings.stream().map(each -> each.verdict(advice(each, goal))).toList();
      return new Report(verdicts.stream().allMatch(Verdict::equal), running, verdicts);
    }
  }

  private void settle(Comparison comparison, List<Findings> findings)
      throws JobExecutionException, InterruptedException {
    for (int round = 0;
        round < MOST_ROUNDS && findings.stream().anyMatch(Findings::hasOpen);
        round++) {
      wait.await();
      comparison.rows(
          findings.stream().filter(Findings::hasOpen).map(Findings::beginRound).toList());
    }
  }

  /** The job writes the rows anew. What still lives of the rows that were seen is a stray. */
  private void mend(Postgres postgres, CopySql copySql, List<Findings> findings)
      throws SQLException, InterruptedException {
    for (Findings each : findings) {
      Subject subject = each.subject;
      // A label that the enum lacks cannot be looked up. Such a row is only buried.
      boolean hasEnum =
          subject.sourceKey().stream().anyMatch(key -> key.type().name().equals("enum"));
      List<List<String>> keys =
          each.confirmed().stream()
              .filter(suspect -> !hasEnum || suspect.kind() != Verdict.Kind.EXTRA)
              .map(Suspect::key)
              .toList();
      if (!keys.isEmpty()) {
        Requests.askForRepair(postgres, pipeline.name(), subject.source(), keys);
      }
    }
    wait.await();
    try (Connection clickhouse = servers.openClickHouse();
        Statement statement = clickhouse.createStatement()) {
      statement.setEscapeProcessing(false);
      for (Findings each : findings) {
        List<Suspect> stored =
            each.confirmed().stream().filter(suspect -> !suspect.versions().isEmpty()).toList();
        if (!stored.isEmpty()) {
          statement.execute(copySql.bury(each.subject, stored));
        }
        each.reopen();
      }
    }
  }

  private static boolean needsLoad(Findings findings) {
    return findings.differing() > MOST_REPAIRS;
  }

  private static List<String> advice(Findings findings, Goal goal) {
    String resync = "Load it again with `millrace resync`.";
    if (needsLoad(findings)) {
      return List.of(
          "A repair mends at most %d keys of a table. %s".formatted(MOST_REPAIRS, resync));
    }
    if (goal == Goal.COMPARE || findings.differing() == 0) {
      return List.of();
    }
    return List.of(
        "The repair did not mend these. "
            + resync
            + (findings.subject.path().isPresent()
                ? " For a wrong path, load its hierarchy."
                : ""));
  }

  @Override
  public void close() throws IOException {
    cluster.close();
  }
}
