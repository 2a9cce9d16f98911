package io.millrace.job.state;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.connectors.row.Refusal;
import io.millrace.connectors.row.type.Bytes;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class PagesTest {
  @Property(seed = "1", tries = 100)
  void aPageIsASortedMapThatSurvivesItsBytes(
      @ForAll Random random, @ForAll @IntRange(min = 1, max = 256) int slots) {
    Page page = new Page();
    Map<Integer, String> expected = new TreeMap<>();
    for (int step = 0; step < 300; step++) {
      change(page, expected, 256 - slots + random.nextInt(slots), random);
      if (page.count() > 0 && random.nextInt(20) == 0) {
        page = Page.of(page.toBytes(new Bytes(0)));
      }
      assertThat(entries(page).toString()).isEqualTo(expected.toString());
    }
  }

  @Test
  void aFullPageSurvivesItsBytes() {
    Page page = new Page();
    Map<Integer, String> expected = new TreeMap<>();
    for (int slot = 255; slot >= 0; slot--) {
      put(page, expected, slot, "n" + slot);
    }

    assertThat(entries(Page.of(page.toBytes(new Bytes(0))))).containsExactlyEntriesOf(expected);
  }

  @Test
  void aPageOfTheFirstFormatIsReadAndOneOfALaterIsRefused() {
    byte[] stored = {1, 1, 3, 2, (byte) 200, 1, 'a', 'b', 'c'};
    assertThat(entries(Page.of(stored))).isEqualTo(Map.of(3, "ab", 200, "c"));

    stored[0] = 99;
    assertThatThrownBy(() -> Page.of(stored))
        .isInstanceOf(Refusal.class)
        .hasMessageContaining("newer Millrace");
  }

  @Property(seed = "2", tries = 100)
  void aCacheOfAnySizeLosesNoChange(
      @ForAll Random random, @ForAll @IntRange(max = 5_000) int budget) {
    MapStore store = new MapStore();
    Pages pages = new Pages(store, budget);
    Map<StateKey, Map<Integer, String>> expected = new HashMap<>();
    for (int step = 0; step < 300; step++) {
      StateKey key = new StateKey(random.nextInt(2), random.nextInt(10) - 5);
      Map<Integer, String> entries = expected.computeIfAbsent(key, _ -> new TreeMap<>());
      assertThat(entries(pages.get(key.table(), key.page()).read())).isEqualTo(entries);
      if (random.nextBoolean()) {
        change(pages.get(key.table(), key.page()).write(), entries, random.nextInt(3), random);
      }
      if (random.nextInt(3) == 0) {
        pages.trim();
      }
      if (random.nextInt(20) == 0) {
        pages.flush();
      }
      if (random.nextInt(50) == 0) {
        pages.flush();
        pages = new Pages(store, budget);
      }
    }

    Map<StateKey, Map<Integer, String>> visited = new HashMap<>();
    pages.forEach(table -> table == 1, (key, cached) -> visited.put(key, entries(cached.read())));
    expected.values().removeIf(Map::isEmpty);
    assertThat(store.keys()).containsExactlyInAnyOrderElementsOf(expected.keySet());
    expected.keySet().removeIf(key -> key.table() != 1);
    assertThat(visited).isEqualTo(expected);
  }

  @Test
  void whatExceedsTheBudgetGoesToTheStoreBeforeAnyFlush() {
    MapStore store = new MapStore();
    Pages pages = new Pages(store, 10_000);
    for (int page = 0; page < 100; page++) {
      pages.get(1, page).write().put(0, new byte[1000], 0, 1000);
      pages.trim();
    }

    assertThat(store.keys()).hasSizeGreaterThanOrEqualTo(90);
  }

  @Test
  void aNewPageLeavesAtAFlushAndStaysOnceItIsReadAgain() {
    MapStore store = new MapStore();
    Pages pages = new Pages(store, 10_000);
    Map<Integer, String> expected = new TreeMap<>();
    for (int slot = 0; slot < 4; slot++) {
      put(pages.get(1, 2).write(), expected, slot, "n" + slot);
      pages.flush();
    }
    assertThat(store.reads).isEqualTo(2);
    assertThat(entries(new Pages(store, 0).get(1, 2).read())).isEqualTo(expected);
  }

  private static void change(Page page, Map<Integer, String> expected, int slot, Random random) {
    assertThat(page.find(slot) >= 0).isEqualTo(expected.containsKey(slot));
    if (random.nextInt(3) > 0) {
      int length = random.nextInt(random.nextInt(10) == 0 ? 100 : 3);
      put(page, expected, slot, Integer.toString(random.nextInt(100)).repeat(length));
    } else if (expected.remove(slot) != null) {
      page.remove(page.find(slot));
    }
  }

  private static void put(Page page, Map<Integer, String> expected, int slot, String text) {
    page.put(slot, ("<" + text + ">").getBytes(US_ASCII), 1, 1 + text.length());
    expected.put(slot, text);
  }

  private static Map<Integer, String> entries(Page page) {
    Map<Integer, String> entries = new LinkedHashMap<>();
    for (int i = 0; i < page.count(); i++) {
      entries.put(
          page.slot(i),
          new String(page.data(), page.start(i), page.end(i) - page.start(i), US_ASCII));
    }
    return entries;
  }
}
