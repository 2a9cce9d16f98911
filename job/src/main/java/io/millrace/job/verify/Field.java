package io.millrace.job.verify;

import com.google.common.hash.HashFunction;
import io.millrace.connectors.postgres.catalog.SourceColumn;
import io.millrace.connectors.row.type.ColumnType;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A column of the copy, and where its value should come from.
 *
 * @param type its type in ClickHouse
 * @param fallback the value that stands for NULL
 */
record Field(String name, ColumnType type, Origin origin, @Nullable Object fallback) {
  sealed interface Origin {}

  record Copied(SourceColumn column) implements Origin {}

  record Computed(Formula formula) implements Origin {}

  record Hashed(SourceColumn column, HashFunction hash) implements Origin {}

  record Blanked() implements Origin {}

  /** The path of the first owner that is neither NULL nor 0, or of a paths table's own row. */
  record Located(List<Owner> owners) implements Origin {}

  /**
   * @param id SQL for the owner's id, on the source's row {@code t}
   * @param decides SQL for whether this owner gives the path, if no earlier one does
   */
  record Owner(String id, String decides, Paths paths) {}

  /** The source columns that its value is made from, apart from a path's. */
  List<SourceColumn> inputs() {
    if (origin instanceof Copied copied) {
      return List.of(copied.column());
    }
    if (origin instanceof Hashed hashed) {
      return List.of(hashed.column());
    }
    return origin instanceof Computed computed ? computed.formula().inputs() : List.of();
  }

  /** Whether two values in RowBinary form are equal. Every NaN equals every other. */
  boolean same(byte[] one, int at, byte[] other, int otherAt) {
    return Arrays.equals(one, at, type.skip(one, at), other, otherAt, type.skip(other, otherAt))
        || (type.name().contains("Float")
            && Objects.equals(type.read(one, at), type.read(other, otherAt)));
  }
}
