package io.millrace.job.status;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.connectors.clickhouse.server.LedgerRow;
import io.millrace.connectors.clickhouse.server.Pulse;
import io.millrace.connectors.postgres.catalog.SlotUse;
import io.millrace.connectors.postgres.load.LoadMarks;
import io.millrace.job.status.TableStatus.State;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class AssessmentTest {
  private static final long NOW = 1_000_000;
  private static final long FLOOR = 5L << 32;

  private final List<Pulse> pulses = new ArrayList<>();
  private final Map<String, Long> positions = new HashMap<>();
  private Facts.@Nullable Source source = source(true, false, null);
  private long parts = 3;

  private static Facts.Source source(boolean active, boolean lost, @Nullable Long safeBytes) {
    return new Facts.Source(
        new SlotUse("millrace_p", active, true, lost, 4000, safeBytes), 4711, List.of());
  }

  private void pulse(long secondsAgo, @Nullable Double lag, long rows, @Nullable Double loaded) {
    pulses.add(new Pulse(NOW - 1000 * secondsAgo, "t", lag, rows, 0, 0, 0, FLOOR, loaded, 0, ""));
  }

  private Status status() {
    LedgerRow row = new LedgerRow("p", "t", 1, LedgerRow.NO_BATCH, 0, 0, FLOOR, positions, 5000);
    return new Assessment(
            new Facts(
                NOW,
                Map.of("t", row),
                pulses,
                Map.of("t", parts),
                Map.of(),
                source,
                List.of(),
                List.of()),
            Duration.ofMinutes(1))
        .status("p", List.of());
  }

  @Test
  void theRateIsTakenOverTheLastSpanThatIsLongEnough() {
    pulse(20, 1.0, 0, null);
    pulse(10, 1.0, 4000, null);
    pulse(1, 1.2, 5000, null);

    assertThat(status().tables())
        .containsExactly(
            new TableStatus("t", State.STREAMING, 1.2, 100.0, null, null, 5000, 0, 0, 3));
    assertThat(status().problems()).isEmpty();
  }

  @Test
  void aLoadThatGainedAFifthInAMinuteHasThreeMinutesLeftAtTwoFifths() {
    positions.put(LedgerRow.LOAD, FLOOR);
    positions.putAll(LoadMarks.reached(FLOOR, 0.4));
    pulse(60, null, 0, 0.2);
    pulse(10, null, 0, 0.39);

    assertThat(StatusText.of(status()))
        .containsPattern("t +loading 40%, 3 min left ")
        .endsWith("All is well.");
  }

  @Test
  void aLoadIsBlockedOnlyOnceItHasWaitedAWhile() {
    positions.put(LedgerRow.LOAD, FLOOR);
    pulse(2, null, 0, null);
    assertThat(status().problems()).isEmpty();

    pulses.clear();
    pulse(12, null, 0, null);
    assertThat(status().problems())
        .singleElement()
        .asString()
        .contains("Loads wait: t.", "pg_terminate_backend(4711)");
  }

  @Test
  void lagPartsAndASlotNearItsLimitAreEachNamed() {
    pulse(1, 61.0, 0, null);
    parts = 151;
    source = source(true, false, 3000L);

    assertThat(status().problems())
        .satisfiesExactly(
            slot -> assertThat(slot).contains("after 3.0 kB more"),
            lag -> assertThat(lag).startsWith("More than 60 s behind: t."),
            crowd -> assertThat(crowd).startsWith("Too many parts: t."));
  }

  @Test
  void anIdleSlotTellsAtOnceThatTheJobHasStopped() {
    pulse(1, 1.0, 0, null);
    source = source(false, true, null);

    assertThat(status().tables().get(0).lagSeconds()).isNull();
    assertThat(status().problems())
        .satisfiesExactly(
            job -> assertThat(job).contains("not running", "millrace retire"),
            slot -> assertThat(slot).contains("invalidated", "--new-slot"));
  }

  @Test
  void withoutASlotThePulsesTellWhetherTheJobRuns() {
    source = null;
    pulse(600, 1.0, 0, null);
    assertThat(status().problems())
        .singleElement()
        .asString()
        .contains("not running, and last reported 10 min ago");

    pulse(20, 1.0, 0, null);
    assertThat(status().running()).isTrue();
  }
}
