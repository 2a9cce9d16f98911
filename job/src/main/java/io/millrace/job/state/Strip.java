package io.millrace.job.state;

import io.millrace.connectors.row.type.Bytes;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.Arrays;

/** Bytes that are written once, and lie in any blocks of a spool. */
final class Strip {
  private final Spool spool;
  private final int[] blocks;

  /** Writes a strip from its beginning to its end. */
  static final class Writer {
    private final Spool spool;
    private final IntArrayList blocks = new IntArrayList();
    private final Bytes pending = new Bytes(0);

    Writer(Spool spool) {
      this.spool = spool;
    }

    /** Where to write the next few bytes. */
    Bytes out() {
      if (pending.size() >= Spool.BLOCK) {
        store(pending.size() & -Spool.BLOCK);
      }
      return pending;
    }

    private void store(int count) {
      byte[] bytes = pending.array();
      for (int from = 0; from < count; from += Spool.BLOCK) {
        blocks.add(spool.write(bytes, from, Math.min(Spool.BLOCK, count - from)));
      }
      System.arraycopy(bytes, count, bytes, 0, pending.size() - count);
      pending.truncate(pending.size() - count);
    }

    long size() {
      return (long) blocks.size() * Spool.BLOCK + pending.size();
    }

    Strip finish() {
      store(pending.size());
      return new Strip(spool, blocks.toIntArray());
    }
  }

  private Strip(Spool spool, int[] blocks) {
    this.spool = spool;
    this.blocks = blocks;
  }

  /** Where in the spool a byte lies. */
  long address(long at) {
    return (long) blocks[(int) (at >> Spool.BLOCK_BITS)] << Spool.BLOCK_BITS
        | (at & (Spool.BLOCK - 1));
  }

  /** The place must be a multiple of 8. */
  long getLong(long at) {
    return spool.getLong(address(at));
  }

  /** Replaces what {@code out} holds. */
  void read(long from, long to, Bytes out) {
    out.truncate(0);
    for (long at = from; at < to; at = from + out.size()) {
      spool.read(address(at), (int) Math.min(to - at, Spool.BLOCK - (at & (Spool.BLOCK - 1))), out);
    }
  }

  void free() {
    Arrays.stream(blocks).forEach(spool::free);
  }
}
