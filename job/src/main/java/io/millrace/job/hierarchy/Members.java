package io.millrace.job.hierarchy;

import io.millrace.connectors.row.Rows;
import io.millrace.connectors.row.Table;
import io.millrace.connectors.row.type.Bytes;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import it.unimi.dsi.fastutil.longs.LongOpenHashSet;
import it.unimi.dsi.fastutil.longs.LongSet;

/** The rows of one hierarchy table as the join has them, and which of them an epoch has touched. */
final class Members {
  /** For rows that point at no other node. */
  static final int NO_POINTER = -1;

  final String name;
  final long stateId;
  final IdLists lists = new IdLists();
  final Referrers referrers = new Referrers();

  /** Ids whose own integers changed, which may change the paths of others. */
  LongSet changed = new LongOpenHashSet();

  /** Ids whose row of the paths table is due. */
  LongSet touched = new LongOpenHashSet();

  private final int pointer;
  private final LongArrayList before = new LongArrayList();
  private final LongArrayList after = new LongArrayList();

  /** The pointer is the place, among a row's integers, of the node that it hangs from. */
  Members(String name, int pointer) {
    this.name = name;
    this.stateId = Table.idOf(name);
    this.pointer = pointer;
  }

  /** Takes rows from the keeper. */
  void apply(Rows rows) {
    for (int row = 0; row < rows.size(); row = rows.end(row)) {
      long id = Ids.ofRow(rows, row);
      boolean exists = !rows.isTombstone(row);
      int end = rows.end(row);
      IdLists.unpack(
          rows.data(), exists ? Bytes.skipVarint(rows.data(), rows.keyEnd(row)) : end, end, after);
      boolean differs = lists.get(id, before) != exists || !before.equals(after);
      if (differs) {
        replace(id, exists);
      }
      if (rows.version(row) != Keeper.REPLAY) {
        (differs ? changed : touched).add(id);
      }
    }
  }

  private void replace(long id, boolean exists) {
    if (pointer != NO_POINTER && pointer < before.size()) {
      referrers.remove(before.getLong(pointer), id);
    }
    if (pointer != NO_POINTER && pointer < after.size()) {
      referrers.add(after.getLong(pointer), id);
    }
    if (exists) {
      lists.put(id, after);
    } else {
      lists.remove(id);
    }
  }

  /** Hands over the ids that were changed or touched, and starts again. */
  LongSet takeTouched() {
    LongSet all = changed;
    all.addAll(touched);
    changed = new LongOpenHashSet();
    touched = new LongOpenHashSet();
    return all;
  }
}
