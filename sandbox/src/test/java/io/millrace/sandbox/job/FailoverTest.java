package io.millrace.sandbox.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.millrace.job.resync.Resync;
import io.millrace.sandbox.servers.Loopback;
import io.millrace.sandbox.servers.PostgresDatabase;
import io.millrace.sandbox.servers.PostgresServer;
import io.millrace.sandbox.servers.Sandbox;
import io.millrace.sandbox.soak.Relay;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each test has a primary of its own, which the job reaches through a relay. */
class FailoverTest {
  private static final String SLOT = " from pg_replication_slots where slot_type = 'logical'";

  @TempDir Path dir;
  private TestPipeline pipeline;
  private PostgresServer primary;
  private PostgresServer standby;
  private Relay relay;

  @BeforeEach
  void start() throws Exception {
    pipeline = new TestPipeline("failover");
    primary = new PostgresServer(dir.resolve("primary"));
    primary.start();
    relay = new Relay(primary.port());
    PostgresDatabase source = primary.database();
    source.execute("create table t (id serial primary key, n int); insert into t (n) values (0)");
    pipeline.define(
        "postgres: {url: '%s', user: %s, password: '%s'}\ntables: {t: {postgres: t}}"
            .formatted(
                new PostgresDatabase(relay.port(), source.name(), "", "").url(),
                source.user(),
                source.password()));
  }

  @AfterEach
  void stop() throws Exception {
    pipeline.close();
    relay.close();
    primary.kill();
    if (standby != null) {
      standby.kill();
    }
  }

  /** Starts the job, and returns once a standby has a copy of its slot. */
  private void startWithStandby() throws Exception {
    PostgresDatabase source = primary.database();
    assumeTrue(source.number("show server_version_num") >= 170000);
    source.execute("select pg_create_physical_replication_slot('standby', true)");
    primary.stop();
    assertThat(
            new ProcessBuilder("cp", "-a", "primary", "standby")
                .directory(dir.toFile())
                .start()
                .waitFor())
        .isZero();
    Files.createFile(dir.resolve("standby/data/standby.signal"));
    standby =
        new PostgresServer(
            dir.resolve("standby"),
            Map.of(
                "primary_conninfo",
                "host=%s port=%s user=%s password=%s dbname=postgres"
                    .formatted(Loopback.HOST, primary.port(), source.user(), source.password()),
                "primary_slot_name",
                "standby",
                "hot_standby_feedback",
                "on",
                "wal_retrieve_retry_interval",
                "100ms"));
    Sandbox.start(List.of(primary, standby));
    pipeline.start(2);
    pipeline.awaitCaughtUp();
    pipeline.await(
        "a copy of the slot",
        () -> {
          source.execute("select pg_log_standby_snapshot()");
          awaitReplayed();
          standby.database().execute("select pg_sync_replication_slots()");
          return standby
                  .database()
                  .number("select count(*)" + SLOT + " and synced and not temporary")
              == 1;
        });
  }

  private void awaitReplayed() throws Exception {
    String written = primary.database().value("select pg_current_wal_flush_lsn()");
    pipeline.await(
        "a replay",
        () ->
            standby
                .database()
                .value("select pg_last_wal_replay_lsn() >= '" + written + "'")
                .equals("t"));
  }

  private void promote() {
    standby.database().execute("select pg_promote()");
    relay.leadTo(standby.port());
  }

  private void assertEqualTo(PostgresServer server) throws Exception {
    pipeline.awaitCaughtUp();
    Contents.assertSame(
        "t",
        pipeline.clickHouse().rows("select id, n from t final"),
        server.database().rows("table t"));
  }

  private long floor() {
    return pipeline
        .clickHouse()
        .number("select floor from _millrace_commits final where table = 't'");
  }

  @Test
  void aPromotedStandbyIsFollowedWithNoLoadAndNoLoss() throws Exception {
    startWithStandby();
    PostgresDatabase source = primary.database();
    source.execute("alter system set synchronized_standby_slots = 'standby'");
    source.execute("select pg_reload_conf()");
    long floor = floor();
    source.execute("insert into t (n) select generate_series(1, 1000)");
    pipeline.awaitCaughtUp();
    source.execute(
        "update t set n = -n where id % 3 = 0; insert into t (n) select generate_series(1, 50000)");
    awaitReplayed();

    pipeline.allowFailovers();
    primary.kill();
    promote();
    standby.database().execute("delete from t where id % 7 = 0; insert into t (n) values (1)");

    assertEqualTo(standby);
    assertThat(floor()).isEqualTo(floor);
  }

  @Test
  void aStandbyThatWasBehindIsRefusedUntilThereIsANewSlot() throws Exception {
    startWithStandby();
    standby.stop();
    primary.database().execute("insert into t (n) select generate_series(1, 1000)");
    assertEqualTo(primary);

    primary.kill();
    standby.start();
    promote();
    // Its WAL passes the job's position, with other changes.
    standby.database().execute("insert into t (n) select -generate_series(1, 5000)");

    assertThat(pipeline.awaitFailure())
        .hasStackTraceContaining("promoted while it was behind")
        .hasStackTraceContaining("resync --new-slot");
    new Resync(pipeline.read()).newSlot();
    pipeline.start(1);
    assertEqualTo(standby);
  }

  @Test
  void anInvalidatedSlotIsRefusedUntilThereIsANewOne() throws Exception {
    pipeline.start(1);
    pipeline.awaitCaughtUp();
    pipeline.stop();
    PostgresDatabase source = primary.database();
    source.execute("alter system set max_slot_wal_keep_size = 0");
    source.execute("select pg_reload_conf()");
    while (!source.value("select wal_status" + SLOT).equals("lost")) {
      source.execute("insert into t (n) values (1); select pg_switch_wal()");
      source.execute("checkpoint");
    }
    source.execute("alter system reset max_slot_wal_keep_size");
    source.execute("select pg_reload_conf()");

    pipeline.start(1);
    assertThat(pipeline.awaitFailure())
        .hasStackTraceContaining("invalidated")
        .hasStackTraceContaining("resync --new-slot");
    new Resync(pipeline.read()).newSlot();
    pipeline.start(1);
    assertEqualTo(primary);
  }
}
