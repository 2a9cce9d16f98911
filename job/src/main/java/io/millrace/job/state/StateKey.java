package io.millrace.job.state;

import io.millrace.connectors.row.ImmutableSerializer;
import io.millrace.connectors.row.SerializedType;
import java.io.IOException;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeutils.SimpleTypeSerializerSnapshot;
import org.apache.flink.api.common.typeutils.TypeSerializerSnapshot;
import org.apache.flink.core.memory.DataInputView;
import org.apache.flink.core.memory.DataOutputView;
import org.jspecify.annotations.Nullable;

/**
 * The key of all keyed state: a table and the number of a page, or {@link #ofRecord a journal's
 * record}. Its hash picks its key group, so the hash is part of the savepoint format.
 */
public record StateKey(long table, long page) {
  public static final TypeInformation<StateKey> TYPE =
      new SerializedType<>(StateKey.class, new Serializer());

  private static final long GOLDEN_RATIO = 0x9E37_79B9_7F4A_7C15L;

  /** Stands for no table, but for the records of a {@link Journal}. */
  private static final long JOURNAL = -1;

  /** A key in the key group of a given hash. */
  static StateKey ofRecord(long number, int hash) {
    return new StateKey(JOURNAL, number << 32 | Integer.toUnsignedLong(hash));
  }

  public static int hash(long table, long page) {
    return (int) (mix(table, page) >>> 32);
  }

  static long mix(long hash, long word) {
    long mixed = (hash ^ word) * GOLDEN_RATIO;
    return (mixed ^ mixed >>> 32) * GOLDEN_RATIO;
  }

  @Override
  public int hashCode() {
    return table == JOURNAL ? (int) page : hash(table, page);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof StateKey that && page == that.page && table == that.table;
  }

  /** The table, and then the page. */
  public static final class Serializer extends ImmutableSerializer<StateKey> {
    private static final long serialVersionUID = 1L;

    @Override
    public void serialize(StateKey key, DataOutputView out) throws IOException {
      out.writeLong(key.table);
      out.writeLong(key.page);
    }

    @Override
    public StateKey deserialize(DataInputView in) throws IOException {
      return new StateKey(in.readLong(), in.readLong());
    }

    @Override
    public TypeSerializerSnapshot<StateKey> snapshotConfiguration() {
      return new Format();
    }
  }

  /** Named in savepoints. */
  public static final class Format extends SimpleTypeSerializerSnapshot<StateKey> {
    public Format() {
      super(Serializer::new);
    }
  }
}
