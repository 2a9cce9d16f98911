package io.millrace.connectors.postgres.feed;

import io.millrace.connectors.postgres.catalog.Selected;
import io.millrace.connectors.postgres.wire.Tuple;
import io.millrace.connectors.row.DeadLetters;
import io.millrace.connectors.row.Rows;
import io.millrace.connectors.row.RowsBuilder;
import java.io.IOException;
import java.util.Arrays;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An encoder for each projection of a plan, and the dead letters of them all. */
public final class Encoders {
  private final RowEncoder[] encoders;
  private final RowsBuilder[] builders;

  /** Takes rows, and may block. */
  public interface Receiver {
    void accept(Rows rows) throws IOException, InterruptedException;
  }

  /**
   * Where tuples hold each column.
   *
   * @param inOld the same for the tuples that hold a row's earlier key
   */
  public record Positions(ToIntFunction<Selected> inRow, ToIntFunction<Selected> inOld) {}

  /** The version is that of every row: a load's floor, or 0 for rows that are stamped later. */
  public Encoders(String pipeline, Plan plan, Positions positions, long version) {
    RowsBuilder letters = new RowsBuilder(DeadLetters.TABLE);
    encoders =
        plan.projections().stream()
            .map(projection ->
                new RowEncoder(
                    projection,
                    positions,
                    version,
                    (reason, letter) ->
                        DeadLetters.write(
                            letters, 0, pipeline, projection.table().name(), reason, letter)))
            .toArray(RowEncoder[]::new);
    builders =
        Stream.concat(Arrays.stream(encoders).map(RowEncoder::rows), Stream.of(letters))
            .toArray(RowsBuilder[]::new);
  }

  public void insert(Tuple row) {
    for (RowEncoder encoder : encoders) {
      encoder.insert(row);
    }
  }

  /** The old tuple is given if the key may have changed. */
  public void update(@Nullable Tuple old, Tuple row) {
    for (RowEncoder encoder : encoders) {
      encoder.update(old, row);
    }
  }

  public void delete(Tuple old) {
    for (RowEncoder encoder : encoders) {
      encoder.delete(old);
    }
  }

  void passOnFull(Receiver receiver) throws IOException, InterruptedException {
    for (RowsBuilder rows : builders) {
      if (rows.isFull()) {
        receiver.accept(rows.build(0));
      }
    }
  }

  public void passOnAll(Receiver receiver) throws IOException, InterruptedException {
    for (RowsBuilder rows : builders) {
      if (!rows.isEmpty()) {
        receiver.accept(rows.build(0));
      }
    }
  }
}
