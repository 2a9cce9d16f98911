package io.millrace.job.dedup;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.connectors.row.Element;
import io.millrace.connectors.row.Mode;
import io.millrace.connectors.row.Rows;
import io.millrace.connectors.row.Rule;
import io.millrace.connectors.row.Table;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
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
  private final Expiry expiry = new Expiry(TABLE, subtask.entries);

  /** A thousand keys, a hundredth of the ttl apart. */
  private static Stream<Rows> rows() {
    return IntStream.range(0, 1000)
        .mapToObj(
            id -> Samples.row(TABLE, Map.of("id", id, "at", Instant.ofEpochMilli(id * TTL / 100))));
  }

  @BeforeEach
  void fill() {
    rows().forEach(subtask::accept);
  }

  private long keysAfter(String partition, long millis) {
    expiry.accept(new Element.Clock(TABLE, partition, 2, millis));
    subtask.entries.tidy(() -> true);
    return rows()
        .filter(row -> subtask.entries.moveTo(new RowKeys(TABLE).keysOf(row), 0).isFound())
        .count();
  }

  @Test
  void keysLeaveTwoTtlsBehindTheSlowestPartition() {
    assertThat(keysAfter("fast", 100 * TTL)).as("before the other is heard from").isEqualTo(1000);
    assertThat(keysAfter("slow", Element.Clock.UNKNOWN)).isEqualTo(1000);
    assertThat(keysAfter("slow", 6 * TTL)).isEqualTo(600);
    assertThat(keysAfter("slow", 9 * TTL)).isEqualTo(300);
  }

  @Test
  void anIdlePartitionHoldsNothingBackAndIdlenessAloneExpiresNothing() {
    keysAfter("empty", Element.Clock.IDLE);
    assertThat(keysAfter("busy", 6 * TTL)).isEqualTo(600);
    assertThat(keysAfter("busy", Element.Clock.IDLE)).isEqualTo(600);
  }
}
