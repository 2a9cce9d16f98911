package io.millrace.job.dedup;

import io.millrace.connectors.row.Column;
import io.millrace.connectors.row.Rows;
import io.millrace.connectors.row.RowsBuilder;
import io.millrace.connectors.row.Rule;
import io.millrace.connectors.row.Table;
import io.millrace.connectors.row.type.BadValue;
import io.millrace.connectors.row.type.Bytes;
import java.util.Arrays;
import java.util.List;

/**
 * Merges a partial upsert's rows. Each stored value follows a tag (8 bytes, from its column's name)
 * and its length, so columns can be added, removed and put in another order.
 */
final class Merger {
  private static final int LONGEST_ROW = 16 << 20;

  private final Table table;
  private final long[] tags;
  private final Strategy[] strategies;
  private final RowsBuilder merged;

  Merger(Table table) {
    List<String> names = table.rowColumns().stream().map(Column::name).toList();
    this.table = table;
    this.merged = new RowsBuilder(table);
    this.tags = names.stream().mapToLong(Table::idOf).toArray();
    this.strategies = new Strategy[names.size()];
    Arrays.setAll(
        strategies,
        i ->
            Strategies.of(
                table.rule().merge().getOrDefault(names.get(i), Rule.Merge.OVERWRITE),
                table.type(i)));
  }

  /**
   * The one row that results from a new row and the stored values, of which there may be none.
   *
   * @throws BadValue if a sum does not fit its column, or the row is too long
   */
  Rows merge(Rows rows, int row, byte[] stored, int from, int to) {
    byte[] data = rows.data();
    int at = rows.keyEnd(row);
    merged.beginLike(rows, row);
    Bytes out = merged.out();
    out.put(data, rows.values(row), at - rows.values(row));
    int next = from;
    for (int column = table.keyCount(); column < tags.length; column++) {
      int found = find(tags[column], stored, next, to);
      int old = found < 0 ? find(tags[column], stored, from, next) : found;
      try {
        strategies[column].merge(
            stored, old < 0 ? Strategy.ABSENT : Bytes.skipVarint(stored, old), data, at, out);
        if (out.size() > LONGEST_ROW) {
          throw new BadValue("the row would have more than " + LONGEST_ROW + " bytes");
        }
      } catch (BadValue e) {
        merged.abandon();
        throw new BadValue(
            "merge of \"" + table.rowColumns().get(column).name() + "\": " + e.reason());
      }
      next = old < 0 ? next : Bytes.skipString(stored, old);
      at = table.type(column).skip(data, at);
    }
    merged.end();
    return merged.build(0);
  }

  /** Where the length of the value with this tag is, or -1. */
  private static int find(long tag, byte[] stored, int from, int to) {
    for (int at = from; at < to; at = Bytes.skipString(stored, at + Long.BYTES)) {
      if (Bytes.getLong(stored, at) == tag) {
        return at + Long.BYTES;
      }
    }
    return -1;
  }

  /** Writes the values of a merged row as they are stored. */
  void remember(Rows row, Bytes out) {
    int at = row.keyEnd(0);
    for (int column = table.keyCount(); column < tags.length; column++) {
      int end = table.type(column).skip(row.data(), at);
      out.putLong(tags[column]);
      out.putString(row.data(), at, end - at);
      at = end;
    }
  }
}
