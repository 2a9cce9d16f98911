package io.millrace.job.hierarchy;

import static io.millrace.job.hierarchy.Forum.BOARDS;
import static io.millrace.job.hierarchy.Forum.POSTS;
import static io.millrace.job.hierarchy.Forum.THREADS;
import static io.millrace.job.state.Row.live;
import static io.millrace.job.state.Row.tombstone;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.connectors.row.Element;
import io.millrace.connectors.row.Element.Move;
import io.millrace.connectors.row.Element.Moves;
import io.millrace.connectors.row.Epochs;
import io.millrace.connectors.row.Table;
import io.millrace.job.state.Row;
import io.millrace.job.state.Stage;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The join behind its keeper. Board 2 is in board 1, board 3 is a root, and thread 2 is on 2. */
class PathJoinOperatorTest {
  private static final long BASE = 10;

  private Stage keeper;
  private Stage join;

  @BeforeEach
  void open() throws Exception {
    List<Hierarchy> hierarchies = List.of(Forum.HIERARCHY);
    keeper = new Stage(() -> new KeeperOperator(hierarchies), 2);
    join =
        new Stage(
            () ->
                new PathJoinOperator(hierarchies, Map.of("posts", Forum.PATH), new Epochs(BASE, 0)),
            2);
    change(BOARDS, live(4, 1L, null), live(8, 2L, 1L), live(12, 3L, null));
    change(THREADS, live(16, 2L, 2L));
    barrier(1);
  }

  @AfterEach
  void close() throws Exception {
    keeper.close();
    join.close();
  }

  private void change(Table table, Row... rows) throws Exception {
    keeper.send(Row.encode(table, 1, List.of(rows)), Ids::hashOfRow);
    join.broadcast(keeper.take());
  }

  private List<Row> post(Row... rows) throws Exception {
    join.send(Row.encode(POSTS, 0, List.of(rows)), new Owners(POSTS));
    return Row.decode("posts", join.take());
  }

  private List<Element> barrier(long number) throws Exception {
    keeper.barrier(number);
    join.broadcast(keeper.take());
    join.barrier(number);
    return join.take();
  }

  private static List<Moves> moves(List<Element> emitted) {
    return emitted.stream().filter(Moves.class::isInstance).map(Moves.class::cast).toList();
  }

  private static long lastButOneOf(long epoch) {
    return ((epoch + 1) << 32) - 2;
  }

  private static Moves move(Table ids, long barrier, long owner, String from, String to) {
    return new Moves(
        "posts", ids.name(), lastButOneOf(BASE + barrier), List.of(new Move(owner, from, to)));
  }

  @Test
  void theFirstOwnerThatIsNeitherNullNorZeroDecides() throws Exception {
    assertThat(
            post(
                live(20, 1L, 2L, 3L),
                live(24, 2L, 0L, 3L),
                live(28, 3L, null, 1L),
                live(32, 4L, null, 0L),
                tombstone(35, 5L, 2L, 3L),
                tombstone(39, 6L)))
        .containsExactlyInAnyOrder(
            live(20, "1/2/", 1L, 2L, 3L),
            live(24, "3/", 2L, 0L, 3L),
            live(28, "1/", 3L, null, 1L),
            live(32, "0/", 4L, null, 0L),
            tombstone(35, "1/2/", 5L, 2L, 3L),
            tombstone(39, "0/", 6L));
  }

  @Test
  void anOwnerKeepsOnePathForAnEpochAndMovesAtItsEnd() throws Exception {
    post(live(20, 1L, 2L, 0L));
    change(BOARDS, live(24, 1L, 3L));
    assertThat(post(live(28, 2L, 2L, 0L))).containsExactly(live(28, "1/2/", 2L, 2L, 0L));

    List<Element> emitted = barrier(2);

    long version = lastButOneOf(BASE + 2);
    assertThat(moves(emitted)).containsExactly(move(THREADS, 2, 2, "1/2/", "3/1/2/"));
    assertThat(Row.decode("board_paths", emitted))
        .containsExactlyInAnyOrder(live(version, 1L, "3/1/"), live(version, 2L, "3/1/2/"));
    assertThat(Row.decode("thread_paths", emitted)).containsExactly(live(version, 2L, "3/1/2/"));
    assertThat(post(live(32, 3L, 2L, 0L))).containsExactly(live(32, "3/1/2/", 3L, 2L, 0L));
    assertThat(barrier(3)).isEmpty();
  }

  @Test
  void aChangeThatIsUndoneWithinAnEpochMovesOnlyTheOwnersThatSawIt() throws Exception {
    post(live(20, 1L, 2L, 0L));
    change(BOARDS, live(24, 2L, 3L));
    post(live(28, 2L, null, 2L));
    change(BOARDS, live(32, 2L, 1L));

    assertThat(moves(barrier(2))).containsExactly(move(BOARDS, 2, 2, "3/2/", "1/2/"));
  }

  @Test
  void anOwnerThatComesLateOrIsDeletedIsJustAnotherMove() throws Exception {
    post(live(20, 1L, 7L, 0L));
    assertThat(Row.decode("posts", barrier(2))).containsExactly(live(20, "0/", 1L, 7L, 0L));

    change(THREADS, live(24, 7L, 3L));
    assertThat(moves(barrier(3))).containsExactly(move(THREADS, 3, 7, "0/", "3/"));

    change(THREADS, tombstone(28, 7L));
    List<Element> emitted = barrier(4);
    assertThat(moves(emitted)).containsExactly(move(THREADS, 4, 7, "3/", "0/"));
    assertThat(Row.decode("thread_paths", emitted))
        .containsExactly(tombstone(lastButOneOf(BASE + 4), 7L));
  }

  @Test
  void aRowThatOvertakesTheReplayEndsAtTheRightPath() throws Exception {
    keeper.restore(1);
    join.restore(3);

    assertThat(post(live(20, 1L, 2L, 0L))).isEmpty();
    List<Element> emitted = barrier(2);

    assertThat(emitted).hasSize(1);
    assertThat(Row.decode("posts", emitted)).containsExactly(live(20, "1/2/", 1L, 2L, 0L));
  }

  @Test
  void everyOwnerMovesOnceAfterARescale() throws Exception {
    long[] threads = LongStream.rangeClosed(1, 200).map(n -> 37 * n).toArray();
    for (long thread : threads) {
      change(THREADS, live(20, thread, 2L));
      post(live(24, thread, thread, 0L));
    }
    barrier(2);
    change(BOARDS, tombstone(28, 1L));
    keeper.restore(3);
    join.restore(5);

    change(BOARDS, live(28, 2L, 3L));
    List<Element> emitted = barrier(6);

    assertThat(moves(emitted).stream().flatMap(each -> each.moves().stream()))
        .containsExactlyInAnyOrderElementsOf(
            LongStream.of(threads).mapToObj(id -> new Move(id, "1/2/", "3/2/")).toList());
    assertThat(Row.decode("thread_paths", emitted)).hasSize(threads.length + 1);
  }

  @Test
  void theEndOfInputMovesAboveEveryRowItHasSeen() throws Exception {
    long afterAbortedBarriers = (BASE + 5) << 32;
    post(live(afterAbortedBarriers + 4, 1L, null, 3L));
    change(BOARDS, live(afterAbortedBarriers + 8, 3L, 1L));

    join.finish();

    assertThat(moves(join.take())).containsExactly(move(BOARDS, 5, 3, "3/", "1/3/"));
  }
}
