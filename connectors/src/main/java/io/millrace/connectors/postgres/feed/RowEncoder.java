package io.millrace.connectors.postgres.feed;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.millrace.connectors.postgres.catalog.Selected;
import io.millrace.connectors.postgres.wire.Tuple;
import io.millrace.connectors.row.BadSetting;
import io.millrace.connectors.row.DeadLetters;
import io.millrace.connectors.row.RowsBuilder;
import io.millrace.connectors.row.type.BadValue;
import io.millrace.connectors.row.type.Bytes;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Turns tuples of one shape into a projection's rows. Loads and the WAL both go through here.
 *
 * <p>A value that its column cannot hold gets a substitute, and a dead letter keeps the original.
 * In a key it stops the job, as two rows could become one.
 */
final class RowEncoder {
  private static final String UNTOLD =
      "it has no fitting result, for a reason that could show a hidden value";

  private final Projection projection;
  private final ValueWriter[] values;
  private final ValueWriter[] oldKey;
  private final int[] keyPositions;
  private final int[] oldKeyPositions;
  private final @Nullable TupleFormula filter;
  private final RowsBuilder rows;
  private final long version;
  private final BiConsumer<String, DeadLetters.Letter> letters;

  RowEncoder(
      Projection projection,
      Encoders.Positions positions,
      long version,
      BiConsumer<String, DeadLetters.Letter> letters) {
    int keyCount = projection.table().keyCount();
    Formula condition = projection.filter();
    values = writers(projection.outputs(), positions.inRow());
    oldKey = writers(projection.outputs().subList(0, keyCount), positions.inOld());
    keyPositions = Arrays.stream(values, 0, keyCount).mapToInt(ValueWriter::position).toArray();
    oldKeyPositions = Arrays.stream(oldKey).mapToInt(ValueWriter::position).toArray();
    filter = condition == null ? null : new TupleFormula(condition, positions.inRow());
    rows = new RowsBuilder(projection.table());
    this.projection = projection;
    this.version = version;
    this.letters = letters;
  }

  private static ValueWriter[] writers(List<Output> outputs, ToIntFunction<Selected> position) {
    return outputs.stream()
        .map(output -> new ValueWriter(output, position))
        .toArray(ValueWriter[]::new);
  }

  RowsBuilder rows() {
    return rows;
  }

  /** Writes the row, and returns true, unless the filter drops it. */
  boolean insert(Tuple row) {
    try {
      if (filter != null && !filter.test(row)) {
        return false;
      }
    } catch (BadValue e) {
      throw refuse(
          "filter",
          "the filter: "
              + (projection.hidesAny(requireNonNull(projection.filter()).inputs())
                  ? UNTOLD
                  : e.reason())
              + ". Change it so that it has an answer for every row");
    }
    rows.beginRow(version);
    write(values, values.length, row);
    return true;
  }

  void update(@Nullable Tuple old, Tuple row) {
    if (old != null && !row.same(keyPositions, old, oldKeyPositions)) {
      delete(old);
    }
    if (!insert(row)) {
      rows.beginTombstone(version);
      write(values, oldKey.length, row);
    }
  }

  void delete(Tuple old) {
    rows.beginTombstone(version);
    write(oldKey, oldKey.length, old);
  }

  private void write(ValueWriter[] writers, int count, Tuple tuple) {
    Bytes out = rows.out();
    for (int i = 0; i < count; i++) {
      int start = out.size();
      try {
        writers[i].write(tuple, out);
      } catch (BadValue e) {
        out.truncate(start);
        substitute(i, tuple, e);
      }
    }
    rows.end();
  }

  private void substitute(int column, Tuple tuple, BadValue bad) {
    Formula formula = projection.outputs().get(column).formula();
    boolean hidden = formula != null && projection.hidesAny(formula.inputs());
    String reason = "column \"" + values[column].name() + "\": " + (hidden ? UNTOLD : bad.reason());
    if (column < oldKey.length) {
      throw refuse(
          "columns",
          reason
              + ". It is part of the key. Under `columns`, give it a type that holds the value, such as String");
    }
    values[column].writeSubstitute(tuple, rows.out());
    String key =
        Arrays.stream(values, 0, oldKey.length)
            .map(part -> part.original(tuple))
            .collect(joining(", "));
    letters.accept(
        reason,
        DeadLetters.Letter.of(key.getBytes(UTF_8), values[column].original(tuple).getBytes(UTF_8)));
  }

  private BadSetting refuse(String setting, String problem) {
    return new BadSetting(rows.table().name(), setting, problem + ", and start the job again.");
  }
}
