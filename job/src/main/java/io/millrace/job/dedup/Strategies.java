package io.millrace.job.dedup;

import static java.util.Objects.requireNonNull;

import io.millrace.connectors.row.Rule;
import io.millrace.connectors.row.type.ArrayType;
import io.millrace.connectors.row.type.Bytes;
import io.millrace.connectors.row.type.ColumnType;
import io.millrace.connectors.row.type.FloatType;
import io.millrace.connectors.row.type.MapType;
import io.millrace.connectors.row.type.NullableType;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;

/** The merge strategies. An empty array or map counts as NULL, which those types cannot hold. */
final class Strategies {
  private Strategies() {}

  static Strategy of(Rule.Merge merge, ColumnType type) {
    ColumnType inner = type.notNull();
    return switch (merge) {
      case FORCE_OVERWRITE -> (old, oldAt, row, at, out) -> copy(type, row, at, out);
      case OVERWRITE -> onValues(type, (old, oldAt, row, at, out) -> copy(inner, row, at, out));
      case IGNORE -> onValues(type, (old, oldAt, row, at, out) -> copy(inner, old, oldAt, out));
      case INCREMENT -> onValues(type, sum(inner));
      case MAX -> onValues(type, extreme(inner, 1));
      case MIN -> onValues(type, extreme(inner, -1));
      case APPEND ->
          (old, oldAt, row, at, out) ->
              join((ArrayType) type, old, oldAt, row, at, new ArrayList<>(), out);
      case UNION ->
          (old, oldAt, row, at, out) ->
              join((ArrayType) type, old, oldAt, row, at, new LinkedHashSet<>(), out);
    };
  }

  /** Applies a strategy if both sides have a value, and otherwise takes the side that has one. */
  private static Strategy onValues(ColumnType type, Strategy both) {
    int mark = type instanceof NullableType ? 1 : 0;
    return (old, oldAt, row, at, out) -> {
      if (oldAt == Strategy.ABSENT || isNull(type, old, oldAt)) {
        copy(type, row, at, out);
      } else if (isNull(type, row, at)) {
        copy(type, old, oldAt, out);
      } else {
        out.putZeros(mark);
        both.merge(old, oldAt + mark, row, at + mark, out);
      }
    };
  }

  private static boolean isNull(ColumnType type, byte[] data, int at) {
    return type instanceof NullableType
        ? data[at] != 0
        : (type instanceof ArrayType || type instanceof MapType) && data[at] == 0;
  }

  private static void copy(ColumnType type, byte[] data, int at, Bytes out) {
    out.put(data, at, type.skip(data, at) - at);
  }

  private static Strategy extreme(ColumnType type, int sign) {
    ValueOrder order = ValueOrder.of(type);
    return (old, oldAt, row, at, out) -> {
      boolean newer = sign * order.compare(row, at, old, oldAt) >= 0;
      copy(type, newer ? row : old, newer ? at : oldAt, out);
    };
  }

  private static Strategy sum(ColumnType type) {
    if (type instanceof FloatType real) {
      return (old, oldAt, row, at, out) ->
          real.writeDouble(out, (Double) real.read(old, oldAt) + (Double) real.read(row, at));
    }
    return (old, oldAt, row, at, out) -> {
      BigDecimal sum = exact(type, old, oldAt).add(exact(type, row, at));
      type.writeDecimal(out, sum);
    };
  }

  private static BigDecimal exact(ColumnType type, byte[] data, int at) {
    Object value = requireNonNull(type.read(data, at));
    return value instanceof Long whole ? BigDecimal.valueOf(whole) : (BigDecimal) value;
  }

  /** Writes what a list or a set holds once it has been given the elements of both arrays. */
  private static void join(
      ArrayType type,
      byte[] old,
      int oldAt,
      byte[] row,
      int at,
      Collection<ByteBuffer> elements,
      Bytes out) {
    if (oldAt != Strategy.ABSENT) {
      gather(type, old, oldAt, elements);
    }
    gather(type, row, at, elements);
    out.putVarint(elements.size());
    for (ByteBuffer element : elements) {
      int length = element.remaining();
      int to = out.extend(length);
      element.get(element.position(), out.array(), to, length);
    }
  }

  private static void gather(ArrayType type, byte[] data, int at, Collection<ByteBuffer> elements) {
    int next = Bytes.skipVarint(data, at);
    for (long left = Bytes.getVarint(data, at); left > 0; left--) {
      int end = type.element().skip(data, next);
      elements.add(ByteBuffer.wrap(data, next, end - next));
      next = end;
    }
  }
}
