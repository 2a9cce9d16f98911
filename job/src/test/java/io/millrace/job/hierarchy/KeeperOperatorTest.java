package io.millrace.job.hierarchy;

import static io.millrace.job.hierarchy.Forum.BOARDS;
import static io.millrace.job.hierarchy.Forum.THREADS;
import static io.millrace.job.state.Row.live;
import static io.millrace.job.state.Row.tombstone;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.connectors.row.Element;
import io.millrace.connectors.row.Table;
import io.millrace.job.state.Row;
import io.millrace.job.state.Stage;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The keeper passes on integers as varints, so the parent 65 reads as "A". */
class KeeperOperatorTest {
  private static final long FLOOR = 100;

  private Stage keeper;

  @BeforeEach
  void open() throws Exception {
    keeper = new Stage(() -> new KeeperOperator(List.of(Forum.HIERARCHY)), 2);
  }

  @AfterEach
  void close() throws Exception {
    keeper.close();
  }

  private List<Row> whileLoading(Table table, Row... rows) throws Exception {
    keeper.send(Row.encode(table, 0, List.of(rows)), Ids::hashOfRow);
    return Row.decode(table.name(), keeper.take());
  }

  @Test
  void aChunkLosesToTheStreamAlsoAfterARestore() throws Exception {
    assertThat(whileLoading(BOARDS, live(104, 1L, 65L), tombstone(108, 2L)))
        .containsExactly(live(104, 1L, "A"), tombstone(108, 2L));
    keeper.barrier(1);
    keeper.restore(3);
    keeper.take();

    assertThat(
            whileLoading(BOARDS, live(FLOOR, 1L, 66L), live(FLOOR, 2L, 66L), live(FLOOR, 3L, null)))
        .containsExactly(live(FLOOR, 3L, ""));
  }

  @Test
  void aRestoreAtAnyParallelismReplaysEachCheckpointedRowOnce() throws Exception {
    long[] ids = LongStream.range(-100, 100).map(n -> 91 * n).toArray();
    whileLoading(BOARDS, LongStream.of(ids).mapToObj(id -> live(4, id, 65L)).toArray(Row[]::new));
    whileLoading(BOARDS, live(8, 5L, 65L), tombstone(12, 5L));
    keeper.barrier(1);
    whileLoading(BOARDS, live(16, 6L, 65L), tombstone(20, 0L));

    for (int parallelism : new int[] {5, 1}) {
      keeper.restore(parallelism);

      assertThat(Row.decode(BOARDS.name(), keeper.take()))
          .containsExactlyInAnyOrderElementsOf(
              LongStream.of(ids).mapToObj(id -> live(Keeper.REPLAY, id, "A")).toList());
      keeper.barrier(10 - parallelism);
    }
  }

  @Test
  void aSweepRemovesWhatTheLoadDidNotFindInThatTableAlone() throws Exception {
    whileLoading(THREADS, live(4, 1L, 65L));
    whileLoading(BOARDS, live(8, 1L, 65L), live(12, 2L, 65L), live(16, 9000L, 65L));
    whileLoading(BOARDS, live(FLOOR, 2L, 66L));

    keeper.sendToAll(new Element.Sweep(BOARDS, FLOOR));

    assertThat(Row.decode(BOARDS.name(), keeper.take()))
        .containsExactlyInAnyOrder(tombstone(FLOOR, 1L), tombstone(FLOOR, 9000L));
    keeper.barrier(1);
    keeper.restore(2);
    List<Element> replay = keeper.take();
    assertThat(Row.decode(BOARDS.name(), replay)).containsExactly(live(Keeper.REPLAY, 2L, "B"));
    assertThat(Row.decode(THREADS.name(), replay)).containsExactly(live(Keeper.REPLAY, 1L, "A"));
  }
}
