package io.millrace.job.hierarchy;

import static java.util.Objects.requireNonNull;

import io.millrace.connectors.row.Element;
import io.millrace.connectors.row.PathColumn;
import io.millrace.connectors.row.Rows;
import io.millrace.connectors.row.RowsBuilder;
import io.millrace.connectors.row.Table;
import io.millrace.connectors.row.Version;
import io.millrace.connectors.row.type.Bytes;
import io.millrace.job.state.Page;
import io.millrace.job.state.Pages;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.IntPredicate;

/**
 * Puts its owner's stored path in front of each row, and at the end of an epoch moves the owners
 * whose stored path has become wrong. The rows themselves are not kept.
 */
final class PathJoin {
  /** A row whose owner is unknown waits for the barrier, which often saves a move. */
  private static final long MOST_WAITING = 8 << 20;

  private final Pages pages;
  private final Consumer<Element> out;
  private final List<Tree> trees;
  private final Map<String, StoredPaths> byIds = new LinkedHashMap<>();
  private final Map<Table, Joined> tables = new HashMap<>();
  private long waiting;

  /** What the join needs for one table. The paths are in the order of its owner columns. */
  private record Joined(Owners owners, StoredPaths[] paths, RowsBuilder out, RowsBuilder waiting) {}

  /** The paths are those of every table that has one, by the table's name. */
  PathJoin(
      List<Hierarchy> hierarchies,
      Map<String, PathColumn> paths,
      Pages pages,
      Consumer<Element> out) {
    this.pages = pages;
    this.out = out;
    trees = hierarchies.stream().map(Tree::new).toList();
    Map<String, Table> pathsTables = HierarchyTables.pathsTables(hierarchies);
    for (Tree tree : trees) {
      for (Members members : tree.members()) {
        List<String> owned =
            paths.entrySet().stream()
                .filter(table ->
                    table.getValue().owners().stream()
                        .anyMatch(owner -> owner.ids().equals(members.name)))
                .map(Map.Entry::getKey)
                .toList();
        byIds.put(
            members.name,
            new StoredPaths(tree, members, pages, owned, pathsTables.get(members.name)));
      }
    }
  }

  private StoredPaths paths(String ids) {
    return requireNonNull(byIds.get(ids), ids);
  }

  /** Takes what the keeper broadcast. */
  void change(Rows rows) {
    paths(rows.tableName()).members().apply(rows);
  }

  void join(Rows rows) {
    Joined table = tables.computeIfAbsent(rows.table(), this::prepare);
    Lookups lookups = new Lookups(rows, table.owners, table.paths);
    for (int index = 0, row = 0; row < rows.size(); index++, row = rows.end(row)) {
      join(table, rows, row, lookups, index);
    }
    table.out.drainTo(out);
    pages.trim();
  }

  private Joined prepare(Table table) {
    StoredPaths[] paths =
        requireNonNull(table.path()).owners().stream()
            .map(owner -> paths(owner.ids()))
            .toArray(StoredPaths[]::new);
    return new Joined(new Owners(table), paths, new RowsBuilder(table), new RowsBuilder(table));
  }

  private void join(Joined table, Rows rows, int row, Lookups lookups, int index) {
    Page page = lookups.page(index);
    Bytes bytes = table.out.out();
    if (page == null) {
      table.out.beginLike(rows, row);
      bytes.putString(Tree.NOWHERE);
    } else {
      long owner = lookups.owner(index);
      int entry = page.find(Owners.slot(owner));
      if (entry < 0) {
        StoredPaths paths = lookups.paths(index);
        String path = paths.currentPath(owner);
        if (path.equals(Tree.NOWHERE) && waiting < MOST_WAITING) {
          table.waiting.copy(rows, row);
          waiting += rows.end(row) - row;
          return;
        }
        paths.storeFirst(owner, path);
        entry = page.find(Owners.slot(owner));
      }
      table.out.beginLike(rows, row);
      bytes.putString(page.data(), page.start(entry), page.end(entry) - page.start(entry));
    }
    bytes.put(rows.data(), rows.values(row), rows.end(row) - rows.values(row));
    table.out.end();
  }

  /** Ends an epoch. The predicate tells, by a key's hash, whether this subtask owns it. */
  void endEpoch(long epoch, IntPredicate ownsHash) {
    waiting = MOST_WAITING;
    for (Joined table : tables.values()) {
      join(table.waiting.build(0));
    }
    tables.clear();
    waiting = 0;
    trees.forEach(Tree::spreadChanges);
    byIds.values().forEach(paths -> paths.endEpoch(Version.ofMoves(epoch), ownsHash, out));
    pages.flush();
  }
}
