package io.millrace.job.dedup;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.connectors.row.Element;
import io.millrace.connectors.row.Mode;
import io.millrace.connectors.row.Rule;
import io.millrace.connectors.row.Table;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ExpiryTest {
  private static final long TTL = 1000;
  private static final Table TABLE =
      Samples.table(
          Mode.DEDUP,
          List.of("id"),
          List.of(),
          new Rule(Rule.Hash.NONE, TTL, "at", null, null, Map.of()),
          "id Int64",
          "at DateTime64(3)");

  private final Subtask subtask = new Subtask();
  private Expiry expiry;

  /** A hundred keys, a tenth of the ttl apart. A restore puts them all in the store. */
  @BeforeEach
  void fill() {
    for (int id = 0; id < 100; id++) {
      subtask.accept(
          Samples.row(TABLE, Map.of("id", id, "at", Instant.ofEpochMilli(id * TTL / 10))));
    }
    subtask.restart();
    expiry = new Expiry(TABLE, subtask.patrol);
  }

  private int keysAfter(String partition, long millis) {
    expiry.accept(new Element.Clock(TABLE, partition, 2, millis));
    subtask.patrol.walk(1000);
    return subtask.stored.keys().size();
  }

  @Test
  void keysLeaveTwoTtlsBehindTheSlowestPartition() {
    assertThat(keysAfter("fast", 100 * TTL)).as("before the other is heard from").isEqualTo(100);
    assertThat(keysAfter("slow", Element.Clock.UNKNOWN)).isEqualTo(100);
    assertThat(keysAfter("slow", 5 * TTL)).isEqualTo(70);
    assertThat(keysAfter("slow", 9 * TTL)).isEqualTo(30);
  }

  @Test
  void anIdlePartitionHoldsNothingBackAndIdlenessAloneExpiresNothing() {
    keysAfter("empty", Element.Clock.IDLE);
    assertThat(keysAfter("busy", 3 * TTL)).isEqualTo(90);
    assertThat(keysAfter("busy", Element.Clock.IDLE)).isEqualTo(90);
  }

  @Test
  void aSliceRemovesNoMoreThanItVisits() {
    expiry.accept(new Element.Clock(TABLE, "only", 1, 100 * TTL));
    subtask.patrol.walk(7);
    assertThat(subtask.stored.keys()).hasSize(93);
  }
}
