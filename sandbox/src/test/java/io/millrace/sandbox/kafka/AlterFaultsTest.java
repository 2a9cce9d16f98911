package io.millrace.sandbox.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.util.concurrent.Futures;
import io.millrace.connectors.clickhouse.server.AlterRow;
import io.millrace.job.alter.Alter;
import io.millrace.job.alter.Alters;
import io.millrace.sandbox.servers.SideBySide;
import io.millrace.sandbox.soak.ClickHouseProxy.Fate;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** Commits beside kills, stalls, half-applied batches and each other. */
class AlterFaultsTest extends AlterJobs {
  private interface Step {
    void run(Alters alters) throws SQLException, InterruptedException;
  }

  @Test
  @EnabledIfSystemProperty(named = "scale", matches = "true")
  void aKillAfterAnyStepLeavesTheWholeChangeOrNoneAndTheRestCanBeDone() throws Exception {
    tables(LAST);
    pipeline.start(1);
    store("1 1 " + secret, "2 2 " + secret, "3 2 c", "4 3 d");
    String id =
        altering
            .alters()
            .submit(
                "ALTER TABLE last UPDATE email = concat('x', toString(length(email)))" + isSecret())
            .row()
            .id();
    List<String> staged = rows("last final");
    assertThat(killAfterEachStep(alters -> alters.find(id).stage(), Set.of(staged)))
        .isGreaterThan(15);

    store("4 3 " + secret, "5 1 e");
    pipeline.stop();
    List<String> after = List.of("1 1 x33", "2 2 x33", "3 2 c", "4 3 x33", "5 1 e");
    assertThat(
            killAfterEachStep(
                alters -> alters.find(id).commit(), Set.of(rows("last final"), after)))
        .isGreaterThan(25);

    assertThat(rows("last final")).isEqualTo(after);
    assertThat(altering.alters().find(id).row().state()).isEqualTo(AlterRow.State.COMMITTED);
    assertThat(altering.leftovers()).isEmpty();
    assertThat(altering.placesOf(secret)).isEmpty();
  }

  /**
   * Runs a command until it ends well. Each time, the first write that has not yet been the last
   * lands, and nothing after it does. Returns the number of kills.
   */
  private int killAfterEachStep(Step command, Set<List<String>> allowed) throws Exception {
    Set<String> steps = new HashSet<>();
    while (true) {
      AtomicBoolean killed = new AtomicBoolean();
      altering
          .proxy()
          .decide(sql -> {
            if (killed.get()) {
              return Fate.REFUSE;
            }
            killed.set(
                !sql.matches("(?s)(SELECT|EXPLAIN) .*")
                    && steps.add(sql.replaceAll("[0-9a-f]{8,}", "")));
            return killed.get() ? Fate.DROP_REPLY : Fate.PASS;
          });
      try {
        command.run(altering.altersThroughProxy());
        return steps.size();
      } catch (SQLException e) {
        assertThat(killed).as("%s", e).isTrue();
        assertThat(rows("last final")).isIn(allowed);
      }
    }
  }

  @Test
  void theJobLiftsTheFenceOfAStalledCommitWhoseExchangeThenFails() throws Exception {
    tables(EVERY);
    pipeline.start(1);
    store("1 1 a", "2 1 b");
    String id = altering.stage("every DELETE WHERE id = 1").row().id();
    altering
        .proxy()
        .decide(sql -> {
          if (sql.startsWith("EXCHANGE")) {
            altering.proxy().decide(later -> Fate.REFUSE);
            return Fate.STALL;
          }
          return Fate.PASS;
        });
    assertThatThrownBy(altering.altersThroughProxy().find(id)::commit)
        .isInstanceOf(SQLException.class);

    store("3 1 c");
    assertThat(altering.proxy().deliverStalled()).isOne();
    assertThat(rows("every")).containsExactly("1 1 a", "2 1 b", "3 1 c");
    altering.alters().find(id).commit();
    assertThat(rows("every")).containsExactly("2 1 b", "3 1 c");
  }

  @Test
  void aBatchThatTheJobSendsAgainBringsNothingBack() throws Exception {
    tables(EVERY);
    altering.proxyTheJob();
    pipeline.start(1);
    Predicate<String> insert = sql -> sql.matches("(?s)INSERT INTO \\S+`every`.*");
    altering.proxy().spoilNext(insert, Fate.STALL);
    store("1 1 a", "2 1 b");
    Alter settled = altering.stage("every DELETE WHERE id = 1");
    Alter unsettled = altering.stage("every DELETE WHERE id = 3");
    AtomicBoolean stalled = new AtomicBoolean();
    altering
        .proxy()
        .decide(sql -> {
          if (insert.test(sql) && !stalled.getAndSet(true)) {
            return Fate.STALL;
          }
          return sql.matches("INSERT INTO \\S+_millrace_commits.*") && rows("every").size() > 2
              ? Fate.REFUSE
              : Fate.PASS;
        });
    produce("3 1 c", "4 2 d");
    pipeline.await("half a batch", () -> rows("every").size() == 4);
    pipeline.crash();
    altering.proxy().decide(sql -> Fate.PASS);

    // No row of that batch matches, but its stalled insert would double them.
    assertThatThrownBy(settled::commit).hasMessageContaining("half a batch");
    assertThat(altering.state(settled)).isEqualTo(AlterRow.State.STAGED);
    pipeline.start(1);
    pipeline.awaitCaughtUp();
    pipeline.stop();
    settled.commit();
    assertThat(altering.proxy().deliverStalled()).isEqualTo(2);
    assertThat(rows("every")).containsExactly("2 1 b", "3 1 c", "4 2 d");
    unsettled.commit();
    assertThat(rows("every")).containsExactly("2 1 b", "4 2 d");
  }

  @Test
  void twoCommitsAtOnceUnderTrafficLoseNothingAndShowNoHalfChange() throws Exception {
    tables(EVERY);
    pipeline.start(1);
    store("1 1 a", "1 2 a", "1 3 a", "2 1 a", "2 2 a", "2 3 a");
    List<FutureTask<?>> commits =
        List.of(
            new FutureTask<>(altering.stage("every DELETE WHERE id = 1")::commit),
            new FutureTask<>(altering.stage("every DELETE WHERE id = 2")::commit));
    commits.forEach(commit -> new Thread(commit).start());
    int sent = 0;
    while (!commits.stream().allMatch(Future::isDone)) {
      produce((100 + sent++) + " 1 b");
      assertThat(select("count() from every where id < 3 group by id")).isSubsetOf("3");
    }
    commits.forEach(Futures::getUnchecked);
    pipeline.awaitCaughtUp();

    assertThat(select("count(), uniqExact(id), countIf(id < 3) from every"))
        .containsExactly(sent + " " + sent + " 0");
    assertThat(altering.leftovers()).isEmpty();
  }

  @Test
  void anInsertThatBeganBeforeTheFenceIsKeptAndAnEmptiedTableCanBeFilledAnew() throws Exception {
    tables(LAST);
    pipeline.start(1);
    store("1 1 a", "2 1 b");
    pipeline.stop();
    Alter alter = altering.stage("last DELETE WHERE id = 1");
    String slow =
        "INSERT INTO `%s`.`last` SELECT 3, 1, 'c', 1e15, sleep(3)".formatted(pipeline.name());
    Future<?> insert = SideBySide.start(() -> pipeline.clickHouse().execute(slow));
    while (!insert.isDone()
        && select("1 from system.processes where endsWith(query, 'sleep(3)')").isEmpty()) {
      Thread.sleep(10);
    }
    alter.commit();
    insert.get();
    assertThat(rows("last final")).containsExactly("2 1 b", "3 1 c");

    pipeline.clickHouse().execute("truncate table last");
    pipeline.clickHouse().execute("drop table _millrace_commits");
    pipeline.startFrom(null, 1);
    pipeline.awaitCaughtUp();
    assertThat(rows("last final")).containsExactly("1 1 a", "2 1 b");
  }
}
