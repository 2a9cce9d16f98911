package io.millrace.job.state;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.flink.runtime.state.KeyGroupRangeAssignment;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EntriesTest {
  private static final int GROUPS = 4;

  private MapStore store = new MapStore();
  private MapStore journal = new MapStore();

  private static MapStore copy(MapStore from) {
    MapStore copy = new MapStore();
    from.keys().forEach(key -> copy.put(key, from.get(key)));
    return copy;
  }

  private static String read(Entries entries, String key) {
    return entries.find(7, key.getBytes(UTF_8), 0, key.length())
        ? new String(entries.data(), entries.start(), entries.end() - entries.start(), UTF_8)
        : null;
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 2_000, 30_000, 1_000_000})
  void aRestoreGivesJustWhatTheLastCheckpointHad(int budget) {
    Random random = new Random(budget);
    Entries entries = new Entries(store, journal, budget, GROUPS);
    Map<String, String> model = new HashMap<>();
    Map<String, String> savedModel = Map.of();
    List<MapStore> saved = List.of(new MapStore(), new MapStore());
    for (int step = 0; step < 60_000; step++) {
      String key = Integer.toString(random.nextInt(random.nextBoolean() ? 20 : 1_000));
      assertThat(read(entries, key)).isEqualTo(model.get(key));
      int choice = random.nextInt(1_000);
      if (choice < 500) {
        String value = Integer.toString(random.nextInt(200));
        entries.put(value.getBytes(UTF_8), 0, value.length());
        model.put(key, value);
      } else if (choice < 600) {
        entries.remove();
        model.remove(key);
      } else if (choice < 620) {
        entries.flush();
        savedModel = Map.copyOf(model);
        saved = List.of(copy(store), copy(journal));
      } else if (choice == 620) {
        store = copy(saved.get(0));
        journal = copy(saved.get(1));
        model = new HashMap<>(savedModel);
        entries = new Entries(store, journal, budget, GROUPS);
      }
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1_500_000, 6_000_000})
  void valuesOfAnySizeOutliveTheirArenaBehindAFilterThatIsRebuiltMeanwhile(int budget) {
    Random random = new Random(budget);
    Entries entries = new Entries(store, journal, budget, GROUPS);
    Patrol patrol = new Patrol(entries, store, () -> store.keys().stream());
    Map<String, byte[]> model = new HashMap<>();
    for (int step = 0; step < 3_000; step++) {
      String name = Integer.toString(random.nextInt(1 + step / 10));
      byte[] key = name.getBytes(UTF_8);
      entries.warm(new int[] {0, StateKey.hash(7, key, 0, key.length), random.nextInt()});
      byte[] found =
          entries.find(7, key, 0, key.length)
              ? Arrays.copyOfRange(entries.data(), entries.start(), entries.end())
              : null;
      assertThat(Arrays.equals(found, model.get(name))).as("step %d", step).isTrue();
      int choice = random.nextInt(100);
      if (choice < 60) {
        // The large ones fill an arena's array just about, or exceed it.
        byte[] value =
            new byte[choice < 4 ? (1 << 18) - 24 + random.nextInt(10) : random.nextInt(9_000)];
        Arrays.fill(value, (byte) step);
        entries.put(value, 0, value.length);
        model.put(name, value);
      } else if (choice < 70) {
        entries.remove();
        model.remove(name);
      } else if (choice < 75) {
        entries.flush();
      } else if (choice < 77) {
        if (choice == 75) {
          entries.flush();
          entries = new Entries(store, journal, budget, GROUPS);
        } else {
          entries.distrustFilter();
        }
        patrol = new Patrol(entries, store, () -> store.keys().stream());
      }
      patrol.walk(20);
    }
  }

  /** Otherwise a rescale would give a record to a subtask that does not own its keys. */
  @Test
  void aRecordLiesInTheKeyGroupOfItsKeys() {
    Entries entries = new Entries(store, journal, 1_000_000, GROUPS);
    for (int key = 0; key < 100; key++) {
      read(entries, "key " + key);
      entries.put(new byte[0], 0, 0);
    }
    entries.flush();

    assertThat(journal.keys()).hasSize(GROUPS);
    for (StateKey record : journal.keys()) {
      MapStore alone = new MapStore();
      alone.put(record, journal.get(record));
      MapStore restored = new MapStore();
      new Entries(restored, alone, 0, GROUPS);
      assertThat(restored.keys())
          .isNotEmpty()
          .extracting(key -> KeyGroupRangeAssignment.assignToKeyGroup(key, GROUPS))
          .containsOnly(KeyGroupRangeAssignment.assignToKeyGroup(record, GROUPS));
    }
  }

  @Test
  void theJournalOfOneBusyKeyStaysWithinTheBudget() {
    Entries entries = new Entries(store, journal, 100_000, GROUPS);
    for (int epoch = 0; epoch < 10_000; epoch++) {
      read(entries, "busy");
      entries.put(new byte[100], 0, 100);
      entries.flush();
    }
    assertThat(journal.keys().stream().mapToInt(key -> journal.get(key).length).sum())
        .isBetween(1, 100_000);
  }
}
