package io.millrace.job.dedup;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.connectors.row.Mode;
import io.millrace.connectors.row.Rule;
import io.millrace.connectors.row.Table;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class FirstWinsTest {
  private static Table table(List<String> key, Rule.Hash hash, Long ttl) {
    Rule rule = new Rule(hash, ttl, ttl == null ? null : "at", null, null, Map.of());
    return Samples.table(
        Mode.DEDUP,
        key,
        List.of(),
        rule,
        "n Int64",
        "a String",
        "b String",
        "id Int32",
        "at DateTime64(3)");
  }

  @Property(tries = 100, seed = "1")
  void keepsWhatAMapOfKeysWouldKeep(
      @ForAll long seed,
      @ForAll Rule.Hash hash,
      @ForAll boolean integer,
      @ForAll boolean expiring) {
    Random random = new Random(seed);
    List<String> key = integer ? List.of("id") : List.of("a", "b");
    Table table = table(key, hash, expiring ? 10L : null);
    Subtask subtask = new Subtask();
    Map<List<?>, Long> kept = new HashMap<>();
    List<Map<String, Object>> expected = new ArrayList<>();
    for (long n = 0; n < 600; n++) {
      long millis = n / 20 + random.nextInt(12);
      Map<String, Object> row =
          Map.of(
              "n",
              n,
              "a",
              random.nextInt(50) + (random.nextBoolean() ? ",x" : ""),
              "b",
              random.nextBoolean() ? "x,y" : "y",
              "id",
              13L * random.nextInt(200) - 1000,
              "at",
              Instant.ofEpochMilli(millis));
      List<?> identity = key.stream().map(row::get).toList();
      if (!kept.containsKey(identity) || (expiring && millis - kept.get(identity) > 10)) {
        kept.put(identity, millis);
        expected.add(row);
      }
      subtask.accept(Samples.row(table, row), random);
    }
    assertThat(subtask.values()).isEqualTo(expected);
  }
}
