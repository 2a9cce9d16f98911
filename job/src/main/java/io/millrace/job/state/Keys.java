package io.millrace.job.state;

import io.millrace.connectors.row.type.Bytes;

/** Keys of one table that {@link Entries} will be asked for, in that order. */
public final class Keys {
  private final long table;
  private final Bytes bytes;
  private final int[] starts;
  private final long[] hashes;
  private int count;

  public Keys(long table, int capacity) {
    this.table = table;
    this.bytes = new Bytes(32 * capacity);
    this.starts = new int[capacity];
    this.hashes = new long[capacity];
  }

  /** The hash that picks a key's group, and so is part of the savepoint format. */
  public static int groupHash(long table, byte[] key, int from, int to) {
    return high(hash(table, key, from, to));
  }

  static long hash(long table, byte[] key, int from, int to) {
    long hash = table;
    int at = from;
    for (; at + 8 <= to; at += 8) {
      hash = StateKey.mix(hash, Bytes.getLong(key, at));
    }
    long tail = 1;
    for (; at < to; at++) {
      tail = tail << 8 | (key[at] & 0xFF);
    }
    return StateKey.mix(hash, tail);
  }

  /** The half of a hash that picks the key group, and by which entries are sorted. */
  static int high(long hash) {
    return (int) (hash >> 32);
  }

  public void add(byte[] key, int from, int to) {
    starts[count] = bytes.size();
    hashes[count++] = hash(table, key, from, to);
    Entry.putKey(bytes, table, key, from, to);
  }

  int count() {
    return count;
  }

  byte[] data() {
    return bytes.array();
  }

  int start(int index) {
    return starts[index];
  }

  long hash(int index) {
    return hashes[index];
  }
}
