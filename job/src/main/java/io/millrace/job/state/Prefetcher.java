package io.millrace.job.state;

import it.unimi.dsi.fastutil.longs.LongArrayList;

/**
 * Brings into the processor's cache what the lookups of some keys will read. Short loops overlap
 * their waits for memory, which one lookup and the next cannot. It changes no answer.
 */
final class Prefetcher {
  /** Even so short an entry lies across two of the cache's lines half of the time. */
  private static final int SMALL_ENTRY = 32;

  private final Spool spool;
  private final LongArrayList addresses = new LongArrayList();

  /** Only so that the reads are not optimised away. */
  @SuppressWarnings("unused")
  private long sum;

  Prefetcher(Spool spool) {
    this.spool = spool;
  }

  /** Each hash is of a key in the group with the same index. */
  void fetch(Group[] groups, long[] hashes) {
    fetchBuffers(groups, hashes);
    for (int i = 0; i < hashes.length; i++) {
      for (Run run : groups[i].runs()) {
        run.addDirectoryAddresses(hashes[i], addresses);
      }
    }
    touch();
    for (int i = 0; i < hashes.length; i++) {
      for (Run run : groups[i].runs()) {
        if (run.mayHold(hashes[i])) {
          run.addBucketAddresses(hashes[i], addresses);
          break;
        }
      }
    }
    touch();
  }

  private void fetchBuffers(Group[] groups, long[] hashes) {
    long read = 0;
    for (int i = 0; i < hashes.length; i++) {
      read += groups[i].buffer().firstSlot(hashes[i]);
    }
    int[] entries = new int[hashes.length];
    for (int i = 0; i < hashes.length; i++) {
      entries[i] = groups[i].buffer().likelyEntry(hashes[i]);
    }
    for (int i = 0; i < hashes.length; i++) {
      Buffer buffer = groups[i].buffer();
      if (buffer.size() > 0) {
        // A key that it lacks will be put at its end.
        int from = entries[i] == Entry.NONE ? buffer.size() - 1 : entries[i];
        byte[] data = buffer.data();
        read += data[from] + data[Math.min(data.length - 1, from + SMALL_ENTRY)];
      }
    }
    sum += read;
  }

  private void touch() {
    sum += spool.touch(addresses.elements(), addresses.size());
    addresses.clear();
  }
}
