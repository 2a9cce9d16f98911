package io.millrace.job.dedup;

import io.millrace.connectors.row.type.Bytes;
import io.millrace.connectors.row.type.ColumnType;
import io.millrace.connectors.row.type.DecimalType;
import io.millrace.connectors.row.type.FloatType;
import io.millrace.connectors.row.type.IntegerType;
import io.millrace.connectors.row.type.TimeType;
import java.math.BigDecimal;
import java.util.Arrays;

/** Compares two values of a number, time or string type where they lie. */
interface ValueOrder {
  int compare(byte[] some, int at, byte[] other, int otherAt);

  static ValueOrder of(ColumnType type) {
    if (type instanceof IntegerType integer) {
      return type.name().equals("UInt64")
          ? (a, i, b, j) -> Long.compareUnsigned(Bytes.getLong(a, i), Bytes.getLong(b, j))
          : (a, i, b, j) -> Long.compare(integer.readLong(a, i), integer.readLong(b, j));
    }
    if (type instanceof TimeType time) {
      return (a, i, b, j) -> time.read(a, i).compareTo(time.read(b, j));
    }
    if (type instanceof FloatType real) {
      return (a, i, b, j) -> ofFloats((Double) real.read(a, i), (Double) real.read(b, j));
    }
    if (type instanceof DecimalType decimal) {
      return (a, i, b, j) ->
          ((BigDecimal) decimal.read(a, i)).compareTo((BigDecimal) decimal.read(b, j));
    }
    return (a, i, b, j) ->
        Arrays.compareUnsigned(
            a,
            Bytes.skipVarint(a, i),
            Bytes.skipString(a, i),
            b,
            Bytes.skipVarint(b, j),
            Bytes.skipString(b, j));
  }

  /** NaN ties with every number, so that it cannot hold a key for ever. */
  private static int ofFloats(double some, double other) {
    return Boolean.compare(some > other, some < other);
  }
}
