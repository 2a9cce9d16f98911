package io.millrace.job.dedup;

import static java.util.Objects.requireNonNull;

import io.millrace.connectors.row.Table;
import io.millrace.connectors.row.type.TimeType;
import org.jspecify.annotations.Nullable;

/** How long a dedup table's keys count, and the column that measures it. */
record Ttl(long millis, int column, TimeType type) {
  static @Nullable Ttl of(Table table) {
    Long millis = table.rule().ttlMillis();
    if (millis == null) {
      return null;
    }
    int column = table.indexOf(requireNonNull(table.rule().timeColumn()));
    return new Ttl(millis, column, (TimeType) table.type(column));
  }

  /** Whether a time is more than the ttl after the kept one. */
  boolean outlives(byte[] row, int at, byte[] kept, int keptAt) {
    return type.read(row, at).isAfter(type.read(kept, keptAt).plusMillis(millis));
  }
}
