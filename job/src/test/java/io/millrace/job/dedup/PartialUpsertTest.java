package io.millrace.job.dedup;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.connectors.row.Mode;
import io.millrace.connectors.row.Rule;
import io.millrace.connectors.row.Rule.Merge;
import io.millrace.connectors.row.Table;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class PartialUpsertTest {
  private final Subtask subtask = new Subtask();

  private static Table table(List<String> orderBy, Map<String, Merge> merge, String... columns) {
    return Samples.table(
        Mode.UPSERT,
        List.of("id"),
        orderBy,
        new Rule(Rule.Hash.NONE, null, null, null, null, merge),
        columns);
  }

  private static boolean isList(Merge merge) {
    return merge == Merge.APPEND || merge == Merge.UNION;
  }

  private static Object merged(Merge merge, Object old, Object given) {
    return switch (merge) {
      case OVERWRITE, FORCE_OVERWRITE -> given;
      case IGNORE -> old;
      case INCREMENT -> (Long) old + (Long) given;
      case MAX -> Math.max((Long) old, (Long) given);
      case MIN -> Math.min((Long) old, (Long) given);
      case APPEND -> Stream.concat(((List<?>) old).stream(), ((List<?>) given).stream()).toList();
      case UNION ->
          Stream.concat(((List<?>) old).stream(), ((List<?>) given).stream()).distinct().toList();
    };
  }

  @Property(tries = 60, seed = "3")
  void eachStrategyMergesAsItsModelDoesAndTheRowStandsWhereItsMergedValuesSay(@ForAll long seed) {
    Random random = new Random(seed);
    Map<String, Merge> merges =
        Stream.of(Merge.values()).collect(Collectors.toMap(Merge::name, it -> it));
    Stream<String> columns =
        Stream.of(Merge.values())
            .map(it -> it + (isList(it) ? " Array(String)" : " Nullable(Int32)"));
    Table table =
        table(
            List.of("MAX", "id"),
            merges,
            Stream.concat(columns, Stream.of("id String")).toArray(String[]::new));
    Subtask own = new Subtask();
    Map<String, Map<String, Object>> expected = new HashMap<>();
    for (int n = 0; n < 300; n++) {
      String id = "k" + random.nextInt(30);
      if (random.nextInt(15) == 0) {
        own.accept(Samples.tombstone(table, Map.of("id", id)), random);
        expected.remove(id);
        continue;
      }
      Map<String, Object> row = new HashMap<>(Map.of("id", id));
      Map<String, Object> model =
          expected.computeIfAbsent(
              id, _ -> new HashMap<>(Map.of("id", id, "APPEND", List.of(), "UNION", List.of())));
      model.remove(Merge.FORCE_OVERWRITE.name());
      for (Merge merge : Merge.values()) {
        if (random.nextInt(3) > 0) {
          Object value =
              isList(merge)
                  ? random.ints(2, 0, 9).mapToObj(it -> "e" + it).toList()
                  : (Object) (random.nextInt(200) - 100L);
          row.put(merge.name(), value);
          model.merge(merge.name(), value, (old, given) -> merged(merge, old, given));
        }
      }
      own.accept(Samples.row(table, row), random);
    }
    assertThat(Samples.visible(table, own.written))
        .containsExactlyInAnyOrderElementsOf(expected.values());
  }

  @Test
  void theStoredRowSurvivesColumnsThatAreAddedRemovedOrMoved() {
    Map<String, Merge> merge = Map.of("sum", Merge.INCREMENT);
    Table before =
        table(List.of(), merge, "id Int64", "gone String", "sum Float64", "name Nullable(String)");
    Table after =
        table(List.of(), merge, "added Int8", "name Nullable(String)", "id Int64", "sum Float64");
    subtask.accept(Samples.row(before, Map.of("id", 1, "gone", "x", "sum", 1.5, "name", "Ann")));
    subtask.restart();
    subtask.accept(Samples.row(after, Map.of("id", 1, "added", 7, "sum", 2)));
    assertThat(subtask.values())
        .last()
        .isEqualTo(Map.of("id", 1L, "added", 7L, "sum", 3.5, "name", "Ann"));
  }

  @Test
  void aSumThatDoesNotFitIsADeadLetterAndChangesNothing() {
    Table table = table(List.of(), Map.of("sum", Merge.INCREMENT), "id String", "sum Int8");
    for (int value : List.of(100, 100, 20)) {
      subtask.accept(Samples.row(table, Map.of("id", "k", "sum", value)));
    }
    assertThat(subtask.values()).extracting(it -> it.get("sum")).containsExactly(100L, 120L);
    assertThat(subtask.letters).hasSize(1);
    assertThat(subtask.letters.get(0).values())
        .containsEntry("reason", "merge of \"sum\": 200 does not fit Int8")
        .containsEntry("payload", "{id=k, sum=100}");
  }

  @Test
  void aRecordThatLosesTheComparisonIsNotMerged() {
    Rule rule = new Rule(Rule.Hash.NONE, null, null, "at", null, Map.of("sum", Merge.INCREMENT));
    Table table =
        Samples.table(
            Mode.UPSERT, List.of("id"), List.of(), rule, "id String", "sum Int8", "at Int8");
    for (int at : List.of(5, 4, 5)) {
      subtask.accept(Samples.row(table, Map.of("id", "k", "sum", 1, "at", at)));
    }
    assertThat(subtask.values()).extracting(it -> it.get("sum")).containsExactly(1L, 2L);
  }
}
