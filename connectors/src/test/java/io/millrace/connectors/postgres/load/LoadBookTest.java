package io.millrace.connectors.postgres.load;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.connectors.postgres.catalog.Postgres.Blocks;
import io.millrace.connectors.postgres.catalog.TableName;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.apache.flink.core.memory.DataInputDeserializer;
import org.apache.flink.core.memory.DataOutputSerializer;
import org.junit.jupiter.api.Test;

class LoadBookTest {
  private static final Blocks SMALL = new Blocks(1, 1);

  private static Load load(long floor, String table, String... after) {
    return new Load(floor, TableName.parse(table), Map.of(table, 77L), Set.of(after));
  }

  private static LoadBook restored(LoadBook book) throws IOException {
    DataOutputSerializer out = new DataOutputSerializer(64);
    book.write(out);
    return LoadBook.read(new DataInputDeserializer(out.getCopyOfBuffer()));
  }

  @Property(seed = "3", tries = 300)
  void chunksCoverEachBlockOnceAndTheLoadEndsWithTheLastOfThem(
      @ForAll Random random,
      @ForAll @IntRange(max = 20_000) int blocks,
      @ForAll @IntRange(min = 1, max = 4) int partitions)
      throws IOException {
    List<Load> loads = List.of(load(4, "t"));
    LoadBook book = new LoadBook();
    book.replaceLoads(loads);
    assertThat(book.cut()).isEmpty();
    book.measured(4, new Blocks(blocks, (long) blocks * partitions));
    List<Chunk> cut = new ArrayList<>();
    List<Chunk> out = new ArrayList<>();
    long covered = 0;
    while (covered < Math.max(1, blocks) || !out.isEmpty()) {
      assertThat(book.endedFloors()).isEmpty();
      assertThat(book.progress().get(loads.get(0)))
          .isLessThan(1)
          .matches(share -> (share == 0) == (cut.size() == out.size()));
      int action = random.nextInt(5);
      if (action == 0) {
        book = restored(book);
        book.replaceLoads(loads);
        book.measured(4, new Blocks(blocks + 9, blocks + 9));
      } else if (action <= 2 && !cut.isEmpty()) {
        Chunk reported = cut.get(random.nextInt(cut.size()));
        book.finished(reported.id());
        out.remove(reported);
      } else {
        Optional<Chunk> next = book.cut();
        assertThat(next.isPresent()).isEqualTo(covered < Math.max(1, blocks));
        if (next.isPresent()) {
          assertThat(next.get().firstBlock()).isEqualTo(covered).isLessThan(next.get().endBlock());
          covered = next.get().endBlock();
          cut.add(next.get());
          out.add(next.get());
        }
      }
    }
    assertThat(book.endedFloors()).containsExactly(4L);
  }

  @Test
  void aTableIsNotCutUntilItsHierarchyIsLoaded() {
    LoadBook book = new LoadBook();
    book.replaceLoads(List.of(load(4, "nodes"), load(8, "events", "nodes"), load(12, "other")));
    book.unmeasured().forEach(load -> book.measured(load.floor(), SMALL));

    Chunk nodes = book.cut().orElseThrow();
    assertThat(nodes.floor()).isEqualTo(4);
    assertThat(book.cut().orElseThrow().floor()).isEqualTo(12);
    assertThat(book.cut()).isEmpty();

    book.finished(nodes.id());
    assertThat(book.cut().orElseThrow().floor()).isEqualTo(8);
  }

  @Test
  void aLoadDoesNotEndWhileAChunkOfTheOneItSupersededIsOut() throws IOException {
    LoadBook before = new LoadBook();
    before.replaceLoads(List.of(load(4, "t")));
    before.measured(4, new Blocks(1_000_000, 1_000_000));
    Chunk superseded = before.cut().orElseThrow();

    LoadBook book = restored(before);
    book.replaceLoads(List.of(load(8, "t")));
    book.measured(8, SMALL);
    book.finished(book.cut().orElseThrow().id());
    assertThat(book.cut()).isEmpty();
    assertThat(book.endedFloors()).isEmpty();

    book.spoiled(superseded.id());
    assertThat(book.endedFloors()).containsExactly(8L);
    assertThat(book.spoiledFloors()).isEmpty();
  }

  @Test
  void aSpoiledLoadIsCutNoFurtherAndNeverEnds() throws IOException {
    List<Load> loads = List.of(load(4, "t"));
    LoadBook before = new LoadBook();
    before.replaceLoads(loads);
    before.measured(4, new Blocks(1_000_000, 1_000_000));
    before.spoiled(before.cut().orElseThrow().id());

    LoadBook book = restored(before);
    book.replaceLoads(loads);

    assertThat(book.cut()).isEmpty();
    assertThat(book.endedFloors()).isEmpty();
    assertThat(book.spoiledFloors()).containsExactly(4L);
  }

  @Test
  void aChunkSurvivesItsSplit() {
    Chunk chunk = new Chunk(4, new TableName("a.b", "c:d"), Map.of("x", -1L, "y", 2L), 10, 20);

    assertThat(Chunk.of(chunk.toSplit())).isEqualTo(chunk);
  }
}
