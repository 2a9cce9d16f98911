package io.millrace.job.dedup;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.connectors.row.Mode;
import io.millrace.connectors.row.Rule;
import io.millrace.connectors.row.Table;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LastWinsTest {
  private static Rule rule(Rule.Hash hash, String compare) {
    return new Rule(hash, null, null, compare, null, Map.of());
  }

  @Property(tries = 200, seed = "2")
  void showsWhatAMapOfKeysWouldHold(
      @ForAll long seed,
      @ForAll Rule.Hash hash,
      @ForAll boolean integer,
      @ForAll boolean compared,
      @ForAll boolean placed) {
    Random random = new Random(seed);
    Table table =
        Samples.table(
            Mode.UPSERT,
            List.of("id"),
            placed ? List.of("shelf", "id") : List.of(),
            rule(hash, compared ? "at" : null),
            "n Int64",
            "at Int16",
            "shelf String",
            integer ? "id Int64" : "id String");
    Subtask subtask = new Subtask();
    Map<Object, Map<String, Object>> live = new HashMap<>();
    Map<Object, Long> newest = new HashMap<>();
    for (long n = 0; n < 500; n++) {
      long number = 17L * random.nextInt(80);
      Object id = integer ? (Object) number : "k" + number;
      long at = random.nextInt(20) - 10;
      boolean wins = !compared || at >= newest.getOrDefault(id, Long.MIN_VALUE);
      int kind = random.nextInt(8);
      if (kind == 0 || (kind == 1 && !compared)) {
        subtask.accept(Samples.tombstone(table, Map.of("id", id)), random);
        if (live.remove(id) != null) {
          newest.remove(id);
        }
        continue;
      }
      Map<String, Object> row =
          Map.of("id", id, "n", n, "at", at, "shelf", "s".repeat(random.nextInt(3)));
      subtask.accept(
          kind == 1
              ? Samples.tombstone(table, Map.of("id", id, "at", at))
              : Samples.row(table, row),
          random);
      if (wins) {
        newest.put(id, at);
        live.compute(id, (_, old) -> kind == 1 ? null : row);
      }
    }
    assertThat(Set.copyOf(Samples.visible(table, subtask.written)))
        .isEqualTo(Set.copyOf(live.values()));
    assertThat(subtask.written.stream().map(Samples.Written::version).toList())
        .isSorted()
        .doesNotHaveDuplicates();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          Int8 | -1 | 1
          UInt32 | 1 | 4000000000
          UInt64 | 1 | 18446744073709551615
          Float32 | -2.5 | -1.5
          Decimal(30, 2) | -0.01 | 0.01
          DateTime64(6) | 1960-01-01T00:00:00Z | 2020-01-01T00:00:00Z
          Date | 2000-01-01 | 2140-01-01
          String | aa | b
          String | z | é
          """)
  void theHigherValueWinsInEitherOrder(String type, String low, String high) {
    Table table =
        Samples.table(
            Mode.UPSERT,
            List.of("id"),
            List.of(),
            rule(Rule.Hash.NONE, "at"),
            "id String",
            "at " + type,
            "note String");
    Subtask subtask = new Subtask();
    for (String at : List.of(low, high, low)) {
      subtask.accept(Samples.row(table, Map.of("id", "k", "at", at, "note", at)));
    }
    assertThat(subtask.values()).extracting(it -> it.get("note")).containsExactly(low, high);
  }
}
