package io.millrace.job.status;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.connectors.clickhouse.server.LedgerRow;
import java.util.List;
import java.util.Map;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class LagsTest {
  private final Lags lags = new Lags();

  private static Map<String, Map<String, Long>> sourceAt(long position) {
    return Map.of("t", Map.of("topic/0", position));
  }

  private static Map<String, LedgerRow> ledgerAt(long position) {
    return Map.of(
        "t",
        new LedgerRow("p", "t", 1, LedgerRow.NO_BATCH, 0, 0, 0, Map.of("topic/0", position), 0));
  }

  @Test
  void aTableThatArrivesLagsByTheTimeThatItTook() {
    lags.probe(1000, sourceAt(7));

    assertThat(lags.observe(1200, ledgerAt(6))).isFalse();
    assertThat(lags.observe(2500, ledgerAt(7))).isTrue();
    assertThat(lags.at(9000)).isEqualTo(Map.of("t", 1.5));
  }

  @Test
  void aRestartHidesNoBacklog() {
    lags.recall("t", 0);
    lags.probe(3_600_000, sourceAt(7));
    lags.observe(3_605_000, ledgerAt(1));

    assertThat(lags.at(3_605_000)).isEqualTo(Map.of("t", 3605.0));
  }

  @Test
  void theLagGrowsWhileTheSourceCannotBeAsked() {
    lags.probe(0, sourceAt(7));
    lags.observe(1000, ledgerAt(7));
    lags.probeFailed(90_000, List.of());

    assertThat(lags.at(100_000)).isEqualTo(Map.of("t", 100.0));
  }

  /** The source gains one position each millisecond, so the true lag is the distance from it. */
  @Property(seed = "5", tries = 30)
  void aBacklogIsNeverUnderstatedHoweverLongItLasts(@ForAll Random random) {
    Lags measured = new Lags();
    long reached = 0;
    for (long now = 0; now < 6_000_000; now += 10_000) {
      measured.probe(now, sourceAt(now));
      reached = Math.min(now, reached + random.nextInt(9000));
      measured.observe(now, ledgerAt(reached));

      double truth = (now - reached) / 1000.0;
      assertThat(measured.at(now).get("t"))
          .isBetween(truth, now <= 2_560_000 ? truth + 10 : now / 1000.0);
    }
  }
}
