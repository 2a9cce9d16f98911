package io.millrace.job.state;

import it.unimi.dsi.fastutil.longs.LongArrayList;

/**
 * Brings into the processor's cache what the lookups of some keys will read. Short loops overlap
 * their waits for memory, which one lookup and the next cannot. It changes no answer.
 */
final class Prefetcher {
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
    long[] slots = new long[hashes.length];
    for (int i = 0; i < slots.length; i++) {
      slots[i] = groups[i].buffer().firstSlot(hashes[i]);
    }
    long read = 0;
    for (int i = 0; i < slots.length; i++) {
      int entry = Buffer.likelyEntry(slots[i], hashes[i]);
      if (entry != Entry.NONE) {
        read += groups[i].buffer().data()[entry];
      }
    }
    sum += read;
  }

  private void touch() {
    sum += spool.touch(addresses.elements(), addresses.size());
    addresses.clear();
  }
}
