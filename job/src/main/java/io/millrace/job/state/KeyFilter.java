package io.millrace.job.state;

import it.unimi.dsi.fastutil.HashCommon;
import java.util.Arrays;

/** A bloom filter of keys' hashes. A key's four bits share a word, so a test reads memory once. */
final class KeyFilter {
  private final long[] words;
  private boolean isEmpty = true;

  KeyFilter(long bytes) {
    words = new long[Integer.highestOneBit((int) Math.max(1, bytes / Long.BYTES))];
  }

  void add(int hash) {
    words[hash & (words.length - 1)] |= bits(hash);
    isEmpty = false;
  }

  boolean mayHold(int hash) {
    return !isEmpty && (~wordOf(hash) & bits(hash)) == 0;
  }

  boolean isEmpty() {
    return isEmpty;
  }

  long wordOf(int hash) {
    return words[hash & (words.length - 1)];
  }

  private static long bits(int hash) {
    long mixed = HashCommon.murmurHash3((long) hash);
    return 1L << mixed | 1L << (mixed >>> 6) | 1L << (mixed >>> 12) | 1L << (mixed >>> 18);
  }

  /** With this many keys, it passes about one in thirty of those that it lacks. */
  long capacity() {
    return 8L * words.length;
  }

  void clear() {
    Arrays.fill(words, 0);
    isEmpty = true;
  }
}
