package io.millrace.connectors.postgres.stream;

import io.millrace.connectors.postgres.catalog.Selected;
import io.millrace.connectors.postgres.feed.Encoders;
import io.millrace.connectors.postgres.feed.Plan;
import io.millrace.connectors.postgres.feed.Projection;
import io.millrace.connectors.postgres.wire.Tuple;
import io.millrace.connectors.row.Rows;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Gathers one table's changes until they are passed on.
 *
 * <p>The WAL does not hold every value: not a large one that an update left alone, not a generated
 * one, not one of a column that came later, and not the text of a type whose binary form Millrace
 * does not know. Such a row is read again by its key. It may then be newer than the change, which
 * is harmless, since the later changes follow.
 */
final class TableChanges {
  private final Plan plan;
  private final Encoders encoders;
  private final int[] key;
  private final int[] read;
  private final boolean sendsRows;
  private final boolean sendsKeys;
  private final List<byte[]> toRead = new ArrayList<>();
  private boolean touched;

  TableChanges(String pipeline, Plan plan, Relation relation) {
    List<Selected> selected = Projection.select(plan.projections());
    this.plan = plan;
    encoders =
        new Encoders(
            pipeline, plan, new Encoders.Positions(relation::position, relation::position), 0);
    key = plan.source().key().stream().mapToInt(relation.names()::indexOf).toArray();
    read = selected.stream().mapToInt(relation::position).toArray();
    sendsRows = selected.stream().allMatch(each -> isSent(each, relation));
    sendsKeys =
        Projection.selectKeys(plan.projections()).stream().allMatch(each -> isSent(each, relation));
  }

  private static boolean isSent(Selected selected, Relation relation) {
    return selected.form() == Selected.Form.BINARY && relation.holds(selected.column());
  }

  Plan plan() {
    return plan;
  }

  /** Tells whether this is the first change since the last were passed on. */
  boolean touch() {
    boolean first = !touched;
    touched = true;
    return first;
  }

  void insert(Tuple row) {
    if (sendsRows) {
      encoders.insert(row);
    } else {
      readLater(row);
    }
  }

  void update(@Nullable Tuple old, Tuple row) {
    if (old != null) {
      row.fillFrom(old);
    }
    if (sendsRows && !row.lacksAny(read)) {
      encoders.update(old, row);
      return;
    }
    if (old != null && !row.same(key, old, key)) {
      delete(old);
    }
    readLater(row);
  }

  void delete(Tuple old) {
    if (sendsKeys) {
      encoders.delete(old);
    } else {
      readLater(old);
    }
  }

  private void readLater(Tuple row) {
    for (int column : key) {
      toRead.add(row.copy(column));
    }
  }

  /** Passes on the rows that the WAL sent whole, and returns the keys of those that it did not. */
  List<byte[]> drainTo(List<Rows> rows) throws IOException, InterruptedException {
    encoders.passOnAll(rows::add);
    List<byte[]> keys = List.copyOf(toRead);
    toRead.clear();
    touched = false;
    return keys;
  }
}
