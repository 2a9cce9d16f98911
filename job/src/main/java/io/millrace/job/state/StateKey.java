package io.millrace.job.state;

import io.millrace.connectors.row.ImmutableSerializer;
import io.millrace.connectors.row.SerializedType;
import io.millrace.connectors.row.type.Bytes;
import java.io.IOException;
import java.util.Arrays;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeutils.SimpleTypeSerializerSnapshot;
import org.apache.flink.api.common.typeutils.TypeSerializerSnapshot;
import org.apache.flink.core.memory.DataInputView;
import org.apache.flink.core.memory.DataOutputView;
import org.jspecify.annotations.Nullable;

/**
 * The key of all keyed state: a table, and either the number of a page of integer ids or the bytes
 * of any other key. Its hash picks its key group, so the hash is part of the savepoint format.
 */
public final class StateKey {
  public static final TypeInformation<StateKey> TYPE =
      new SerializedType<>(StateKey.class, new Serializer());

  private static final byte[] NO_BYTES = new byte[0];
  private static final long GOLDEN_RATIO = 0x9E37_79B9_7F4A_7C15L;

  /** Stands for no table, but for the records of a {@link Journal}. */
  private static final long JOURNAL = -1;

  private final long table;
  private final long page;
  private final byte[] bytes;
  private final int hash;

  private StateKey(long table, long page, byte[] bytes) {
    this.table = table;
    this.page = page;
    this.bytes = bytes;
    if (table == JOURNAL) {
      this.hash = (int) page;
    } else {
      this.hash = bytes.length == 0 ? hash(table, page) : hash(table, bytes, 0, bytes.length);
    }
  }

  public static StateKey ofPage(long table, long page) {
    return new StateKey(table, page, NO_BYTES);
  }

  /** A key in the key group of a given hash. Its page rises with the sequence. */
  static StateKey ofRecord(long sequence, int hash) {
    return ofPage(JOURNAL, sequence << 32 | Integer.toUnsignedLong(hash));
  }

  public static StateKey ofBytes(long table, byte[] source, int from, int to) {
    return new StateKey(table, 0, Arrays.copyOfRange(source, from, to));
  }

  public static int hash(long table, long page) {
    return (int) (mix(table, page) >>> 32);
  }

  public static int hash(long table, byte[] source, int from, int to) {
    long hash = table;
    int at = from;
    for (; at + 8 <= to; at += 8) {
      hash = mix(hash, Bytes.getLong(source, at));
    }
    long tail = 1;
    for (; at < to; at++) {
      tail = tail << 8 | (source[at] & 0xFF);
    }
    return hash(hash, tail);
  }

  private static long mix(long hash, long word) {
    long mixed = (hash ^ word) * GOLDEN_RATIO;
    return (mixed ^ mixed >>> 32) * GOLDEN_RATIO;
  }

  public long table() {
    return table;
  }

  public long page() {
    return page;
  }

  int size() {
    return bytes.length;
  }

  @Override
  public int hashCode() {
    return hash;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof StateKey that
        && page == that.page
        && table == that.table
        && Arrays.equals(bytes, that.bytes);
  }

  /** The table, the number of bytes, and then the bytes or, if there are none, the page. */
  public static final class Serializer extends ImmutableSerializer<StateKey> {
    private static final long serialVersionUID = 1L;

    @Override
    public void serialize(StateKey key, DataOutputView out) throws IOException {
      out.writeLong(key.table);
      writeBytes(key.bytes, out);
      if (key.bytes.length == 0) {
        out.writeLong(key.page);
      }
    }

    @Override
    public StateKey deserialize(DataInputView in) throws IOException {
      long table = in.readLong();
      byte[] bytes = readBytes(in);
      return new StateKey(table, bytes.length == 0 ? in.readLong() : 0, bytes);
    }

    @Override
    public TypeSerializerSnapshot<StateKey> snapshotConfiguration() {
      return new Snapshot();
    }
  }

  /** Named in savepoints. */
  public static final class Snapshot extends SimpleTypeSerializerSnapshot<StateKey> {
    public Snapshot() {
      super(Serializer::new);
    }
  }
}
