package io.millrace.connectors.postgres.feed;

import io.millrace.connectors.postgres.catalog.Selected;
import io.millrace.connectors.postgres.wire.Tuple;
import io.millrace.connectors.row.BadSetting;
import io.millrace.connectors.row.RowsBuilder;
import io.millrace.connectors.row.type.BadValue;
import io.millrace.connectors.row.type.Bytes;
import java.util.Arrays;
import java.util.List;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** Turns tuples of one shape into a projection's rows. Loads and the WAL both go through here. */
public final class RowEncoder {
  private final ValueWriter[] values;
  private final ValueWriter[] oldKey;
  private final int[] keyPositions;
  private final int[] oldKeyPositions;
  private final @Nullable TupleFormula filter;
  private final RowsBuilder rows;
  private final long version;

  /**
   * Makes an encoder for tuples with the given positions of columns.
   *
   * @param oldPosition the same for the tuples that hold a row's earlier key
   * @param version that of every row: a load's floor, or 0 for rows that are stamped later
   */
  public RowEncoder(
      Projection projection,
      ToIntFunction<Selected> position,
      ToIntFunction<Selected> oldPosition,
      long version) {
    int keyCount = projection.table().keyCount();
    Formula condition = projection.filter();
    values = writers(projection.outputs(), position);
    oldKey = writers(projection.outputs().subList(0, keyCount), oldPosition);
    keyPositions = Arrays.stream(values, 0, keyCount).mapToInt(ValueWriter::position).toArray();
    oldKeyPositions = Arrays.stream(oldKey).mapToInt(ValueWriter::position).toArray();
    filter = condition == null ? null : new TupleFormula(condition, position);
    rows = new RowsBuilder(projection.table());
    this.version = version;
  }

  private static ValueWriter[] writers(List<Output> outputs, ToIntFunction<Selected> position) {
    return outputs.stream()
        .map(output -> new ValueWriter(output, position))
        .toArray(ValueWriter[]::new);
  }

  public RowsBuilder rows() {
    return rows;
  }

  /** Writes the row, and returns true, unless the filter drops it. */
  public boolean insert(Tuple row) {
    try {
      if (filter != null && !filter.test(row)) {
        return false;
      }
    } catch (BadValue e) {
      throw refuse(
          "filter",
          "the filter: "
              + e.reason()
              + ". Change the filter so that it has an answer for every row");
    }
    rows.beginRow(version);
    write(values, values.length, row);
    return true;
  }

  /** Writes a changed row. The old tuple is given if the key may have changed. */
  public void update(@Nullable Tuple old, Tuple row) {
    if (old != null && !row.same(keyPositions, old, oldKeyPositions)) {
      delete(old);
    }
    if (!insert(row)) {
      rows.beginTombstone(version);
      write(values, oldKey.length, row);
    }
  }

  public void delete(Tuple old) {
    rows.beginTombstone(version);
    write(oldKey, oldKey.length, old);
  }

  private void write(ValueWriter[] writers, int count, Tuple tuple) {
    Bytes out = rows.out();
    try {
      for (int i = 0; i < count; i++) {
        writers[i].write(tuple, out);
      }
    } catch (BadValue e) {
      throw refuse(
          "columns",
          e.reason()
              + ". Under `columns`, give it a type that holds the value, such as String, or a `default` for NULL");
    }
    rows.end();
  }

  private BadSetting refuse(String setting, String problem) {
    return new BadSetting(rows.table().name(), setting, problem + ", and start the job again.");
  }
}
