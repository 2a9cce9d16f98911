package io.millrace.job.dedup;

import static io.millrace.job.state.Row.live;
import static io.millrace.job.state.Row.tombstone;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.connectors.row.Column;
import io.millrace.connectors.row.Epochs;
import io.millrace.connectors.row.Layout;
import io.millrace.connectors.row.Mode;
import io.millrace.connectors.row.RowsBuilder;
import io.millrace.connectors.row.Table;
import io.millrace.connectors.row.TableDefinition;
import io.millrace.job.state.Entries;
import io.millrace.job.state.MapEntries;
import io.millrace.job.state.MapStore;
import io.millrace.job.state.Pages;
import io.millrace.job.state.Row;
import io.millrace.job.state.Stage;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class LastVersionWinsTest {
  private static final long FLOOR = 100;
  private static final long LOADING = 0;

  /** How a test's small numbers become keys. */
  enum Keys {
    INTEGER("Int64"),
    TEXT("String");

    final Table table;

    Keys(String type) {
      List<Column> columns =
          List.of(
              new Column("note", "String"),
              new Column("id", type),
              new Column("shelf", "Nullable(String)"));
      Layout layout = new Layout(Mode.MIRROR, List.of(), "shelf", null);
      table = Table.of(new TableDefinition("books", columns, List.of("id"), layout));
    }

    Object of(int number) {
      return this == TEXT ? "key " + number : (Object) (number * 13L - 100);
    }
  }

  private final MapStore store = new MapStore();
  private Pages pages = new Pages(store, 500);
  private Entries entries = MapEntries.of(new MapStore(), 500);

  private final Map<Table, LastVersionWins> rules = new HashMap<>();

  private List<Row> accept(Table table, long sweptFloor, Row... rows) {
    RowsBuilder out = new RowsBuilder(table);
    rules
        .computeIfAbsent(table, _ -> new LastVersionWins(table, pages, entries))
        .accept(Row.encode(table, sweptFloor, List.of(rows)), out);
    pages.trim();
    return Row.decode("books", List.of(out.build(0)));
  }

  private List<Row> accept(long sweptFloor, Row... rows) {
    return accept(Keys.INTEGER.table, sweptFloor, rows);
  }

  @Test
  void aRowThatLeavesItsPlaceIsBuriedThereJustBelowTheChange() {
    accept(FLOOR, live(104, 1L, "a", "first"));

    assertThat(accept(FLOOR, live(108, 1L, "a", "same")))
        .containsExactly(live(108, 1L, "a", "same"));
    assertThat(accept(FLOOR, live(112, 1L, null, "moved")))
        .containsExactly(tombstone(111, 1L, "a"), live(112, 1L, null, "moved"));
    assertThat(accept(FLOOR, tombstone(116, 1L))).containsExactly(tombstone(115, 1L, null));
  }

  @Test
  void aChunkLosesToTheStreamAndToItself() {
    accept(LOADING, tombstone(104, 1L), live(108, 2L, "a", "new"), live(FLOOR, 3L, "a", "once"));

    assertThat(
            accept(
                LOADING,
                live(FLOOR, 1L, "b", "old"),
                live(FLOOR, 2L, "b", "old"),
                live(FLOOR, 3L, "b", "twice")))
        .isEmpty();
  }

  @Test
  void aDeletedKeyTakesNoStateOnceTheLoadHasEnded() {
    accept(LOADING, tombstone(104, 1L), live(108, 2L, "a", ""));
    pages.flush();

    accept(FLOOR, tombstone(112, 2L));
    pages.flush();

    assertThat(store.keys()).isEmpty();
  }

  @Test
  void anEntryThatALoadLeftSpentIsForgotten() {
    MapStore journals = new MapStore();
    entries = MapEntries.of(journals, 500);
    Table table = Keys.TEXT.table;
    accept(
        table,
        LOADING,
        IntStream.range(0, 100).mapToObj(n -> tombstone(104, "key " + n)).toArray(Row[]::new));
    entries.flush();
    assertThat(journals.keys()).isNotEmpty();

    accept(table, FLOOR, tombstone(108, "other"));
    entries.tidy(() -> true);

    assertThat(journals.keys()).isEmpty();
  }

  @ParameterizedTest
  @EnumSource
  void aDeleteDuringASecondLoadKeepsItsChunkOut(Keys keys) {
    accept(keys.table, FLOOR, live(104, keys.of(0), "a", "before"));
    accept(keys.table, LOADING, tombstone(204, keys.of(0)));
    pages.flush();
    accept(keys.table, LOADING, live(208, keys.of(1), "a", "a neighbour"));
    entries.tidy(() -> true);

    assertThat(accept(keys.table, LOADING, live(200, keys.of(0), "a", "chunk"))).isEmpty();
  }

  /** Chunks see the source at any moment, and arrive at any later one, some of them twice. */
  @Property(seed = "5", tries = 300)
  void theLiveRowsEqualTheSourceAfterLoadsBesideTheStream(
      @ForAll Random random, @ForAll Keys keys) {
    pages = new Pages(new MapStore(), random.nextInt(3000));
    entries = MapEntries.of(new MapStore(), random.nextInt(1000));
    rules.clear();
    Map<Object, Row> source = new HashMap<>();
    Target target = new Target();
    long version = 0;
    for (int load = 0; load < 3; load++) {
      long floor = version += 4;
      source.values().removeIf(unseen -> random.nextInt(4) == 0);
      List<Row> chunks = new ArrayList<>();
      for (int step = 0; step < 60; step++) {
        boolean isLoading = step < 30;
        if (step < 20) {
          for (int number : new int[] {step, random.nextInt(20)}) {
            Row row = source.get(keys.of(number));
            if (row != null) {
              chunks.add(new Row(floor, false, row.values()));
            }
          }
        }
        Row change = change(source, keys.of(random.nextInt(20)), version += 4, random);
        target.insert(accept(keys.table, isLoading ? LOADING : floor, change));
        while (!chunks.isEmpty() && (step == 29 || random.nextInt(3) == 0)) {
          target.insert(accept(keys.table, LOADING, chunks.remove(random.nextInt(chunks.size()))));
        }
        pages.flush();
        entries.tidy(() -> true);
      }
      assertThat(target.liveFrom(floor))
          .containsExactlyInAnyOrderElementsOf(source.values().stream().map(Row::values).toList());
    }
  }

  private static Row change(Map<Object, Row> source, Object key, long version, Random random) {
    if (random.nextInt(3) == 0) {
      source.remove(key);
      return tombstone(version, key);
    }
    String shelf = random.nextInt(4) == 0 ? null : "s".repeat(random.nextInt(3));
    source.put(key, live(version, key, shelf, "at " + version));
    return source.get(key);
  }

  /** Replaces by key within a shelf, as ClickHouse does within a partition. */
  private static final class Target {
    private final Map<List<Object>, Row> newest = new HashMap<>();

    void insert(List<Row> rows) {
      for (Row row : rows) {
        newest.merge(
            row.values().subList(0, 2),
            row,
            (old, next) -> {
              assertThat(next.version()).isNotEqualTo(old.version());
              return next.version() > old.version() ? next : old;
            });
      }
    }

    List<List<Object>> liveFrom(long floor) {
      return newest.values().stream()
          .filter(row -> !row.isTombstone() && row.version() >= floor)
          .map(Row::values)
          .toList();
    }
  }

  @Property(seed = "6")
  void theOperatorKeepsPlacementsThroughRestoresAndRescales(@ForAll Keys keys) throws Exception {
    Table table = keys.table;
    try (Stage winners =
        new Stage(() -> new WinnersOperator("p", new Roster(List.of()), new Epochs(0, 0)), 2)) {
      winners.send(Row.encode(table, FLOOR, onShelf(keys, 104, "a")), new RowKeys(table));
      winners.barrier(1);
      for (int parallelism : new int[] {3, 1}) {
        winners.send(Row.encode(table, FLOOR, onShelf(keys, 108, "lost")), new RowKeys(table));
        winners.restore(parallelism);
        winners.barrier(5 - parallelism);
      }

      winners.send(Row.encode(table, FLOOR, onShelf(keys, 112, "b")), new RowKeys(table));

      assertThat(Row.decode("books", winners.take()).stream().filter(Row::isTombstone))
          .containsExactlyInAnyOrderElementsOf(
              IntStream.range(0, 100).mapToObj(n -> tombstone(111, keys.of(n), "a")).toList());
    }
  }

  private static List<Row> onShelf(Keys keys, long version, String shelf) {
    return IntStream.range(0, 100).mapToObj(n -> live(version, keys.of(n), shelf, "")).toList();
  }
}
