package io.millrace.sandbox.soak;

import com.google.common.util.concurrent.Uninterruptibles;
import io.millrace.job.pipeline.PipelineFile;
import io.millrace.job.resync.Resync;
import io.millrace.sandbox.gitlab.GitLab;
import io.millrace.sandbox.launch.MillraceProcess;
import io.millrace.sandbox.servers.ClickHouseDatabase;
import io.millrace.sandbox.servers.PostgresDatabase;
import io.millrace.sandbox.servers.Resources;
import io.millrace.sandbox.servers.Sandbox;
import io.millrace.sandbox.servers.Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/** One pipeline under traffic, on servers of its own, which is hit by one fault after another. */
final class Soak implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofMinutes(10);
  private static final Duration POLL = Duration.ofMillis(100);
  private static final int FIRST_EVENTS = 50_000;

  private final Sandbox sandbox;
  private final Path dir;
  private final Random random;
  private final PostgresDatabase source;
  private final ClickHouseDatabase target;
  private final Relay relay;
  private final ClickHouseProxy proxy;
  private final Path file;
  private final Map<String, String> env;
  private MillraceProcess job;

  Soak(Sandbox sandbox, Path dir, long seed) throws IOException {
    this.sandbox = sandbox;
    this.dir = dir;
    random = new Random(seed);
    sandbox.start();
    source = sandbox.postgres().database();
    target = sandbox.clickHouse().database("soak");
    GitLab.create(source, Traffic.GROUPS, Traffic.PROJECTS).addEvents(FIRST_EVENTS);
    relay = new Relay(source.port());
    proxy = new ClickHouseProxy(target.url());
    file = Files.writeString(dir.resolve("soak.yaml"), Resources.text(getClass(), "soak.yaml"));
    env = sandbox.env();
    env.putAll(
        new PostgresDatabase(relay.port(), source.name(), source.user(), source.password()).env());
    env.put("CLICKHOUSE_URL", proxy.url());
    job = startJob();
  }

  private MillraceProcess startJob() {
    return new MillraceProcess(
        file, env, dir.resolve("state"), dir.resolve("job.log"), 1 + random.nextInt(3));
  }

  /** Every kind of fault comes once, in a random order, before any comes again. */
  List<Audit.Finding> run(int faults, Consumer<Fault> before) {
    try (var _ = new Traffic(source, sandbox.kafka().producer(), random.nextLong())) {
      job.awaitCaughtUp(PATIENCE);
      List<Fault> kinds = Arrays.asList(Fault.values());
      for (int done = 0; done < faults; done++) {
        if (done % kinds.size() == 0) {
          Collections.shuffle(kinds, random);
        }
        // One fault in four finds the job still recovering from the last.
        if (random.nextInt(4) > 0) {
          awaitCommit();
        }
        pause(1000);
        before.accept(kinds.get(done % kinds.size()));
        inflict(kinds.get(done % kinds.size()));
      }
    }
    job.awaitCaughtUp(PATIENCE);
    return Audit.run(source, sandbox.kafka().bootstrapServers(), target);
  }

  private void inflict(Fault fault) {
    switch (fault) {
      case KILL_JOB -> killJob();
      case RESCALE_FROM_SAVEPOINT -> {
        awaitCommit();
        job.stop();
        job = startJob();
      }
      case KILL_POSTGRES -> kill(sandbox.postgres());
      case KILL_KAFKA -> kill(sandbox.kafka());
      case KILL_CLICKHOUSE -> kill(sandbox.clickHouse());
      case CUT_POSTGRES -> {
        awaitCommit();
        relay.cut();
      }
      case CUT_CLICKHOUSE -> {
        awaitCommit();
        proxy.decide(statement -> ClickHouseProxy.Fate.REFUSE);
        pause(3000);
        proxy.decide(statement -> ClickHouseProxy.Fate.PASS);
      }
      case DROP_REPLY -> spoilInsert(ClickHouseProxy.Fate.DROP_REPLY);
      case DROP_REPLY_AND_KILL_JOB -> {
        spoilInsert(ClickHouseProxy.Fate.DROP_REPLY);
        killJob();
      }
      case STALL_INSERT -> {
        spoilInsert(ClickHouseProxy.Fate.STALL);
        pause(3000);
        proxy.deliverStalled();
      }
      case KILL_JOB_DURING_LOAD -> {
        Resync resync = new Resync(PipelineFile.read(file, env));
        List<String> tables = List.copyOf(resync.choices().keySet());
        resync.table(tables.get(random.nextInt(tables.size())));
        awaitCommit();
        pause(1000);
        killJob();
      }
    }
  }

  private void killJob() {
    job.close();
    job = startJob();
  }

  /** A job that is still starting would refuse to, as it should, with a server away. */
  private void kill(Server server) {
    awaitCommit();
    server.kill();
    server.start();
  }

  /** Any of the next twenty: rows, moves, a sweep, or the ledger. */
  private void spoilInsert(ClickHouseProxy.Fate fate) {
    AtomicInteger spared = new AtomicInteger(random.nextInt(20));
    Future<String> met =
        proxy.spoilNext(
            statement -> statement.startsWith("INSERT") && spared.getAndDecrement() <= 0, fate);
    job.process().await("an insert", PATIENCE, Duration.ofMillis(5), met::isDone);
  }

  private void awaitCommit() {
    String commits = "select sum(sequence) from _millrace_commits final";
    long before = target.number(commits);
    job.process().await("a commit", PATIENCE, POLL, () -> target.number(commits) > before);
  }

  private void pause(int longestMillis) {
    Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(random.nextInt(longestMillis)));
  }

  @Override
  public void close() throws IOException {
    job.close();
    proxy.close();
    relay.close();
  }
}
