package io.millrace.job.state;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.connectors.row.Refusal;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.runtime.execution.CancelTaskException;
import org.apache.flink.runtime.state.KeyGroupRange;
import org.apache.flink.runtime.state.KeyGroupRangeAssignment;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EntriesTest {
  private static final long TABLE = 7;

  private final Spool spool = MapEntries.newSpool();
  private MapStore journals = new MapStore();
  private Entries entries;

  @AfterEach
  void close() throws IOException {
    spool.close();
  }

  private void open(long budget) {
    entries = MapEntries.of(journals, spool, budget);
  }

  private static MapStore copy(MapStore from) {
    MapStore copy = new MapStore();
    from.keys().forEach(key -> copy.put(key, from.get(key)));
    return copy;
  }

  private static Keys keys(long table, List<String> names) {
    Keys keys = new Keys(table, names.size());
    names.forEach(name -> keys.add(name.getBytes(UTF_8), 0, name.length()));
    return keys;
  }

  private static String value(Cursor key) {
    return key.isFound()
        ? new String(key.data(), key.start(), key.end() - key.start(), UTF_8)
        : null;
  }

  private String read(String key) {
    return value(entries.moveTo(keys(TABLE, List.of(key)), 0));
  }

  private void put(String value) {
    entries.put(("<" + value).getBytes(UTF_8), 1, 1 + value.length());
  }

  private void write(String key, String value) {
    read(key);
    put(value);
  }

  private int journalSize() {
    return journals.keys().stream().mapToInt(key -> journals.get(key).length).sum();
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 2_000, 30_000, 1_000_000})
  void aRestoreGivesJustWhatTheLastCheckpointHad(int budget) {
    Random random = new Random(budget);
    open(budget);
    Map<String, String> model = new HashMap<>();
    Map<String, String> savedModel = Map.of();
    MapStore saved = new MapStore();
    for (int step = 0; step < 600; step++) {
      long table = random.nextInt(2);
      List<String> names =
          Stream.generate(() -> "" + random.nextInt(random.nextBoolean() ? 20 : 3_000))
              .limit(random.nextInt(random.nextInt(10) == 0 ? 400 : 40))
              .toList();
      Keys keys = keys(table, names);
      for (int i = 0; i < names.size(); i += 1 + random.nextInt(8) / 7) {
        String name = table + " " + names.get(i);
        assertThat(value(entries.moveTo(keys, i))).as(name).isEqualTo(model.get(name));
        int choice = random.nextInt(10);
        if (choice < 5) {
          model.put(name, choice == 0 ? "" : "" + random.nextInt(200));
          put(model.get(name));
        } else if (choice == 5) {
          model.remove(name);
          entries.remove();
        }
      }
      entries.tidy(random::nextBoolean);
      if (random.nextInt(3) > 0) {
        entries.flush();
        savedModel = Map.copyOf(model);
        saved = copy(journals);
      } else if (random.nextInt(20) == 0) {
        journals = copy(saved);
        model = new HashMap<>(savedModel);
        open(budget);
      }
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1_500_000})
  void valuesAndKeysOfAnySizeComeBackWhole(int budget) {
    Random random = new Random(budget);
    open(budget);
    Map<String, String> model = new HashMap<>();
    for (int step = 0; step < 2_000; step++) {
      int number = random.nextInt(1 + step / 10);
      String key = ("" + number).repeat(number % 50 == 0 ? 1_000 : 1) + ".";
      assertThat(Objects.equals(read(key), model.get(key))).as("step %d", step).isTrue();
      int choice = random.nextInt(100);
      if (choice < 60) {
        // Around a block's size, around the lengths at which a varint grows, and any other.
        int[] lengths = {
          3 * Spool.BLOCK - 20, Spool.BLOCK - 20, 16_370, 115, random.nextInt(3_000)
        };
        int length = lengths[Math.min(choice / 3, lengths.length - 1)] + random.nextInt(25);
        model.put(key, Character.toString('a' + step % 26).repeat(length));
        put(model.get(key));
      } else if (choice < 70) {
        entries.remove();
        model.remove(key);
      } else if (choice < 72) {
        entries.tidy(() -> true);
      } else if (choice < 75) {
        entries.flush();
      } else if (choice == 75) {
        entries.flush();
        open(budget);
      }
    }
  }

  @Test
  void keysWhoseHashesTieStayApartThroughMerges() {
    Map<Integer, String> byHash = new HashMap<>();
    List<String> tied = new ArrayList<>();
    for (int number = 0; tied.size() < 6; number++) {
      String key = "key " + number;
      String other = byHash.put(Keys.groupHash(TABLE, key.getBytes(UTF_8), 0, key.length()), key);
      if (other != null) {
        tied.addAll(List.of(other, key));
      }
    }
    open(200);
    Random random = new Random(1);
    Map<String, String> model = new HashMap<>();
    for (int step = 0; step < 500; step++) {
      String key = tied.get(random.nextInt(tied.size()));
      assertThat(read(key)).isEqualTo(model.put(key, "" + step));
      put("" + step);
    }
  }

  /** Otherwise a rescale would give a record to a subtask that does not own its keys. */
  @Test
  void aKeyGroupsRecordsHoldItsKeysAndNoOthers() {
    open(1_000);
    List<String> names = IntStream.range(0, 200).mapToObj(key -> "key " + key).toList();
    names.forEach(name -> write(name, name));
    entries.flush();

    for (String name : names) {
      int hash = Keys.groupHash(TABLE, name.getBytes(UTF_8), 0, name.length());
      int group = KeyGroupRangeAssignment.computeKeyGroupForKeyHash(hash, MapEntries.GROUPS);
      MapStore own = new MapStore();
      journals.keys().stream()
          .filter(key -> KeyGroupRangeAssignment.assignToKeyGroup(key, MapEntries.GROUPS) == group)
          .forEach(key -> own.put(key, journals.get(key)));
      entries = new Entries(own, spool, 1 << 20, KeyGroupRange.of(group, group), MapEntries.GROUPS);
      assertThat(read(name)).isEqualTo(name);
    }
  }

  @Test
  void newKeysAreJournaledOnceAndNeverReadBack() {
    open(100_000);
    journals.reads = 0;
    for (int key = 0; key < 50_000; key++) {
      write("%08d".formatted(key), "");
      if (key % 5_000 == 0) {
        entries.flush();
      }
    }
    entries.flush();

    assertThat(journals.reads).isZero();
    // The table, two lengths and the key; and a byte for each record.
    assertThat(journals.written).isEqualTo(50_000L * 18 + journals.keys().size());
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 1_000})
  void theJournalDoesNotGrowWithTheChangesOfAFewKeysNorWithRestores(int length) {
    open(20_000);
    for (int epoch = 0; epoch < 8_000; epoch++) {
      write("busy " + epoch % 10, "x".repeat(length));
      entries.flush();
      entries.tidy(() -> true);
      if (epoch % 200 == 0) {
        open(20_000);
      }
    }

    assertThat(journalSize()).isLessThan(600_000);
    assertThat(journals.keys()).hasSizeLessThan(1_200);
  }

  @Test
  void aMergeGivesBackItsInputsBlocks() {
    open(0);
    IntStream.range(0, 2_000).forEach(change -> write("busy " + change % 10, "x".repeat(1_000)));

    assertThat(spool.size()).isLessThan(30);
  }

  @Test
  void aRestoreKeepsWithinTheBudget() {
    open(10_000_000);
    for (int key = 0; key < 1_000; key++) {
      write("" + key, "x".repeat(4_000));
      entries.flush();
    }
    assertThat(spool.size()).isZero();

    open(100_000);

    assertThat(spool.size() * Spool.BLOCK).isGreaterThan(3_900_000);
  }

  @Test
  void aCancelledRestoreEnds() {
    open(1_000);
    write("k", "v");
    entries.flush();

    Thread.currentThread().interrupt();
    try {
      assertThatThrownBy(() -> open(1_000)).isInstanceOf(CancelTaskException.class);
    } finally {
      Thread.interrupted();
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {10_000, 100_000_000})
  void spentValuesLeaveTheJournalAndAnOlderValueDoesNotReturn(int budget) {
    open(budget);
    String large = "x".repeat(2_000);
    IntStream.range(0, 1_000).forEach(key -> write("" + key, "old" + large));
    entries.forget(TABLE, (data, at) -> data[at] == 's');
    IntStream.range(0, 900).forEach(key -> write("" + key, "spent" + large));
    IntStream.range(0, 900).forEach(key -> assertThat(read("" + key)).isIn(null, "spent" + large));

    entries.forget(TABLE, (data, at) -> true);
    entries.tidy(() -> true);
    entries.flush();

    assertThat(journalSize()).isZero();
    open(10_000);
    assertThat(read("999")).isNull();
  }

  @Test
  void aJournalOfTheFirstFormatIsReadAndOneOfALaterIsRefused() {
    open(1_000);
    write("k", "v");
    entries.flush();
    byte[] record = journals.get(journals.keys().get(0));

    assertThat(record).isEqualTo(new byte[] {1, 7, 0, 0, 0, 0, 0, 0, 0, 1, 'k', 2, 'v'});
    record[0] = 99;
    assertThatThrownBy(() -> open(1_000))
        .isInstanceOf(Refusal.class)
        .hasMessageContaining("newer Millrace");
  }
}
