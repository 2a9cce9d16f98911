package io.millrace.job.hierarchy;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.millrace.connectors.row.Element;
import io.millrace.connectors.row.RowsBuilder;
import io.millrace.connectors.row.Table;
import io.millrace.job.state.Page;
import io.millrace.job.state.Pages;
import io.millrace.job.state.StateKey;
import it.unimi.dsi.fastutil.longs.LongOpenHashSet;
import it.unimi.dsi.fastutil.longs.LongSet;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * For the owners of one hierarchy table: the path at which each one's rows stand in ClickHouse. It
 * changes only by a move, so an owner has one path for a whole epoch.
 */
final class StoredPaths {
  private static final int MOVES_PER_ELEMENT = 10_000;

  private final Tree tree;
  private final Members members;
  private final Pages pages;
  private final List<String> tables;
  private final @Nullable RowsBuilder pathRows;

  /**
   * After a restore, rows overtake the keeper's replay, so a new path is checked at the barrier.
   */
  private LongSet newlyStored = new LongOpenHashSet();

  /** The tables are those with an owner column that holds these ids. */
  StoredPaths(
      Tree tree, Members members, Pages pages, List<String> tables, @Nullable Table pathsTable) {
    this.tree = tree;
    this.members = members;
    this.pages = pages;
    this.tables = tables;
    this.pathRows = pathsTable == null ? null : new RowsBuilder(pathsTable);
  }

  Members members() {
    return members;
  }

  /** The page that holds an owner's path, if it has one. */
  Pages.Cached pageOf(long owner) {
    return pages.get(members.stateId, Owners.page(owner));
  }

  /** The path that the hierarchy gives an owner now. */
  String currentPath(long owner) {
    return Objects.requireNonNullElse(tree.pathOf(members, owner), Tree.NOWHERE);
  }

  void storeFirst(long owner, String path) {
    store(owner, path);
    newlyStored.add(owner);
  }

  private void store(long owner, String path) {
    pageOf(owner).write().put(Owners.slot(owner), path.getBytes(US_ASCII), 0, path.length());
  }

  /** Emits the moves and the rows of the paths table for the ids that this subtask owns. */
  void endEpoch(long version, IntPredicate ownsHash, Consumer<Element> out) {
    LongSet touched = members.takeTouched();
    LongSet all = newlyStored;
    newlyStored = new LongOpenHashSet();
    long[] ids =
        LongStream.concat(
                touched.longStream(), all.longStream().filter(id -> !touched.contains(id)))
            .filter(id -> ownsHash.test(StateKey.hash(members.stateId, Owners.page(id))))
            .sorted()
            .toArray();
    List<Element.Move> moves = new ArrayList<>();
    for (long id : ids) {
      String path = tree.pathOf(members, id);
      if (pathRows != null && touched.contains(id)) {
        writePathRow(pathRows, id, path, version, out);
      }
      moveIfWrong(id, path == null ? Tree.NOWHERE : path, moves);
      if (moves.size() == MOVES_PER_ELEMENT) {
        emitMoves(moves, version, out);
      }
      pages.trim();
    }
    emitMoves(moves, version, out);
    if (pathRows != null) {
      pathRows.drainTo(out);
    }
  }

  private void moveIfWrong(long owner, String path, List<Element.Move> moves) {
    Page page = pageOf(owner).read();
    int index = page.find(Owners.slot(owner));
    if (index >= 0) {
      String stored =
          new String(page.data(), page.start(index), page.end(index) - page.start(index), US_ASCII);
      if (!stored.equals(path)) {
        store(owner, path);
        moves.add(new Element.Move(owner, stored, path));
      }
    }
  }

  private void emitMoves(List<Element.Move> moves, long version, Consumer<Element> out) {
    if (!moves.isEmpty()) {
      List<Element.Move> all = List.copyOf(moves);
      tables.forEach(table -> out.accept(new Element.Moves(table, members.name, version, all)));
      moves.clear();
    }
  }

  private static void writePathRow(
      RowsBuilder rows, long id, @Nullable String path, long version, Consumer<Element> out) {
    if (path == null) {
      rows.beginTombstone(version);
      rows.out().putLong(id);
    } else {
      rows.beginRow(version);
      rows.out().putLong(id);
      rows.out().putString(path);
    }
    rows.end();
    if (rows.isFull()) {
      rows.drainTo(out);
    }
  }
}
