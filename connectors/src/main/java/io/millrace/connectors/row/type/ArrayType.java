package io.millrace.connectors.row.type;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Array(T): a count, then the elements. ClickHouse has no NULL array, so NULL is stored empty. */
public final class ArrayType extends ColumnType {
  private final ColumnType element;

  ArrayType(ColumnType element) {
    super("Array(" + element.name() + ")");
    this.element = element;
  }

  public ColumnType element() {
    return element;
  }

  @Override
  public int skip(byte[] row, int at) {
    int next = Bytes.skipVarint(row, at);
    for (long left = Bytes.getVarint(row, at); left > 0; left--) {
      next = element.skip(row, next);
    }
    return next;
  }

  @Override
  public List<@Nullable Object> read(byte[] row, int at) {
    List<@Nullable Object> values = new ArrayList<>();
    int next = Bytes.skipVarint(row, at);
    for (long left = Bytes.getVarint(row, at); left > 0; left--) {
      values.add(element.read(row, next));
      next = element.skip(row, next);
    }
    return values;
  }

  @Override
  public void writeNull(Bytes out) {
    out.putVarint(0);
  }

  @Override
  void writeList(Bytes out, List<?> values) {
    out.putVarint(values.size());
    for (Object value : values) {
      element.write(out, value);
    }
  }

  @Override
  public ColumnVector newVector() {
    return new ColumnVector() {
      private final Bytes ends = new Bytes(0);
      private final ColumnVector elements = element.newVector();
      private final int[] cursor = new int[1];
      private final byte[] present = new byte[1];
      private long total;

      @Override
      public void append(byte[] rows, int[] cursors, byte[] absent, int count) {
        for (int i = 0; i < count; i++) {
          if (absent[i] == 0) {
            long length = Bytes.getVarint(rows, cursors[i]);
            cursor[0] = Bytes.skipVarint(rows, cursors[i]);
            for (long left = length; left > 0; left--) {
              elements.append(rows, cursor, present, 1);
            }
            cursors[i] = cursor[0];
            total += length;
          }
          ends.putLong(total);
        }
      }

      @Override
      public void drainTo(Bytes block) {
        ColumnVector.drain(ends, block);
        elements.drainTo(block);
        total = 0;
      }
    };
  }
}
