package io.millrace.job.dedup;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.connectors.row.ElementSerializer;
import io.millrace.connectors.row.Epochs;
import io.millrace.connectors.row.Mode;
import io.millrace.connectors.row.Refusal;
import io.millrace.connectors.row.Rows;
import io.millrace.connectors.row.Rule;
import io.millrace.connectors.row.Table;
import io.millrace.connectors.row.TableDefinition;
import io.millrace.job.state.Addressed;
import io.millrace.job.state.StateKey;
import io.millrace.job.state.Subtasks;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.runtime.checkpoint.OperatorSubtaskState;
import org.apache.flink.runtime.state.VoidNamespace;
import org.apache.flink.state.rocksdb.EmbeddedRocksDBStateBackend;
import org.apache.flink.streaming.util.AbstractStreamOperatorTestHarness;
import org.apache.flink.streaming.util.KeyedOneInputStreamOperatorTestHarness;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WinnersOperatorTest {
  private static final int KEY_GROUPS = 12;
  private static final Table DEDUP =
      Samples.table(Mode.DEDUP, List.of("id"), List.of(), Rule.PLAIN, "id String");

  private final List<Samples.Written> written = new ArrayList<>();
  private OperatorSubtaskState state;
  private int lastParallelism;
  private long journalRecords;
  private long runs;

  /** Restores the last run's state, takes rows of the first table, and keeps a checkpoint. */
  private void run(int parallelism, List<Table> tables, Stream<Map<String, ?>> rows)
      throws Exception {
    Subtasks subtasks = new Subtasks(parallelism, KEY_GROUPS);
    List<Addressed> input = new ArrayList<>();
    rows.forEach(row ->
        subtasks.split(Samples.row(tables.get(0), row), new RowKeys(tables.get(0)), input::add));
    OperatorSubtaskState[] states = new OperatorSubtaskState[parallelism];
    Epochs epochs = new Epochs(100 * runs++, 0);
    journalRecords = 0;
    for (int subtask = 0; subtask < parallelism; subtask++) {
      WinnersOperator operator = new WinnersOperator("p", new Roster(tables), epochs);
      try (var harness =
          new KeyedOneInputStreamOperatorTestHarness<>(
              operator, Addressed::address, StateKey.TYPE, KEY_GROUPS, parallelism, subtask)) {
        harness.setStateBackend(new EmbeddedRocksDBStateBackend());
        harness.setup(new ElementSerializer());
        if (state != null) {
          harness.initializeState(
              AbstractStreamOperatorTestHarness.repartitionOperatorState(
                  state, KEY_GROUPS, lastParallelism, parallelism, subtask));
        }
        harness.open();
        for (Addressed each : input) {
          if (subtasks.of(each.address().hashCode()) == subtask) {
            harness.processElement(each, 0);
          }
        }
        harness.prepareSnapshotPreBarrier(1);
        states[subtask] = harness.snapshot(1, 0);
        try (var keys =
            operator.getKeyedStateBackend().getKeys("winners-journal", VoidNamespace.INSTANCE)) {
          journalRecords += keys.count();
        }
        harness
            .extractOutputValues()
            .forEach(element -> written.addAll(Samples.read((Rows) element)));
      }
    }
    state = AbstractStreamOperatorTestHarness.repackageState(states);
    lastParallelism = parallelism;
  }

  @ParameterizedTest
  @CsvSource({"String, NONE", "Int64, NONE", "Int64, MURMUR3_128"})
  void keysSurviveRescalesAndNoTwoRowsShareAVersion(String type, Rule.Hash hash) throws Exception {
    Rule rule = new Rule(hash, null, null, null, null, Map.of());
    Table table = Samples.table(Mode.DEDUP, List.of("id"), List.of(), rule, "id " + type);
    int keys = 0;
    for (int parallelism : List.of(2, 3, 1)) {
      keys += 500;
      run(parallelism, List.of(table), IntStream.range(0, keys).mapToObj(id -> Map.of("id", id)));
    }
    assertThat(written.stream().map(Samples.Written::values)).hasSize(keys).doesNotHaveDuplicates();
    assertThat(written.stream().map(Samples.Written::version)).doesNotHaveDuplicates();
  }

  @Test
  void anAddedColumnKeepsTheKeys() throws Exception {
    Table wider =
        Samples.table(Mode.DEDUP, List.of("id"), List.of(), Rule.PLAIN, "n Int8", "id String");
    run(1, List.of(DEDUP), Stream.of(Map.of("id", "a")));
    run(1, List.of(wider), Stream.of(Map.of("id", "a", "n", 1), Map.of("id", "b", "n", 2)));
    assertThat(written).extracting(it -> it.values().get("id")).containsExactly("a", "b");
  }

  @Test
  void aTableThatWasLeftOutCannotComeBack() throws Exception {
    run(2, List.of(DEDUP), Stream.empty());
    run(1, List.of(), Stream.empty());
    run(2, List.of(), Stream.empty());
    assertThatThrownBy(() -> run(1, List.of(DEDUP), Stream.empty()))
        .isInstanceOf(Refusal.class)
        .hasMessageContainingAll("table \"t\"", "stored twice", "another name");
  }

  @Test
  void theKeysOfATableThatIsLeftOutLeaveTheStateAndTheOthersStay() throws Exception {
    TableDefinition like = DEDUP.definition();
    Table other = Table.of(new TableDefinition("u", like.columns(), like.key(), like.layout()));
    Stream<Map<String, ?>> many = IntStream.range(0, 1_000).mapToObj(id -> Map.of("id", id));
    run(1, List.of(other, DEDUP), Stream.of(Map.of("id", "kept")));
    run(2, List.of(DEDUP, other), many);
    assertThat(journalRecords).isGreaterThanOrEqualTo(KEY_GROUPS);
    written.clear();

    run(3, List.of(other), Stream.empty());
    assertThat(journalRecords).isOne();

    run(1, List.of(other), Stream.of(Map.of("id", "kept"), Map.of("id", "new")));
    assertThat(written).extracting(it -> it.values().get("id")).containsExactly("new");
  }

  @Test
  void aChangeThatWouldForgetTheKeysIsRefused() throws Exception {
    Rule hashed = new Rule(Rule.Hash.MURMUR3_128, null, null, null, null, Map.of());
    run(1, List.of(DEDUP), Stream.empty());
    Table changed = Samples.table(Mode.DEDUP, List.of("id"), List.of(), hashed, "id String");
    assertThatThrownBy(() -> run(1, List.of(changed), Stream.empty()))
        .isInstanceOf(Refusal.class)
        .hasMessageContaining("its hash was none");
  }
}
