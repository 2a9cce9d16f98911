package io.millrace.job.state;

import io.millrace.connectors.row.type.Bytes;
import it.unimi.dsi.fastutil.longs.LongArrayList;

/**
 * Entries in a spool that never change, in buckets by their hashes. A directory has, for each
 * bucket, where it begins and a bloom filter of one word. So a key that is absent costs one read of
 * memory, and one that is there two.
 */
final class Run {
  private static final int KEYS_PER_BUCKET = 5;

  /** A bucket is copied whole to find one of its keys, so large entries get one each. */
  private static final int BYTES_PER_BUCKET = 256;

  private static final int DIRECTORY_ENTRY = 16;

  private final Strip directory;
  private final Strip entries;
  private final long buckets;
  private final long count;
  private final long size;

  /** Writes a run of entries that come in a merge's order. */
  static final class Writer {
    private final Strip.Writer directory;
    private final Strip.Writer entries;
    private final long buckets;
    private long bucket;
    private long filter;
    private long count;

    /** It expects about this many entries, with this many bytes in all. */
    Writer(Spool spool, long count, long size) {
      directory = new Strip.Writer(spool);
      entries = new Strip.Writer(spool);
      buckets = 1 + Math.max(count / KEYS_PER_BUCKET, Math.min(2 * count, size / BYTES_PER_BUCKET));
      directory.out().putLong(0);
    }

    /** Returns where to write the entry of a key with this hash. */
    Bytes add(long hash) {
      endBucketsBefore(bucketOf(hash, buckets));
      filter |= bits(hash);
      count++;
      return entries.out();
    }

    private void endBucketsBefore(long next) {
      for (; bucket < next; bucket++) {
        Bytes out = directory.out();
        out.putLong(filter);
        out.putLong(entries.size());
        filter = 0;
      }
    }

    Run finish() {
      endBucketsBefore(buckets);
      return new Run(this);
    }
  }

  private Run(Writer written) {
    buckets = written.buckets;
    count = written.count;
    size = written.entries.size();
    directory = written.directory.finish();
    entries = written.entries.finish();
  }

  private static long bucketOf(long hash, long buckets) {
    return (((hash >> 32) - Integer.MIN_VALUE) * buckets) >>> 32;
  }

  private static long bits(long hash) {
    return 1L << (hash >>> 8) | 1L << (hash >>> 14) | 1L << (hash >>> 20) | 1L << (hash >>> 26);
  }

  long count() {
    return count;
  }

  /** How many bytes its entries have. */
  long size() {
    return size;
  }

  private long startOf(long bucket) {
    return directory.getLong(bucket * DIRECTORY_ENTRY);
  }

  /** Tells where in the spool a key's filter and the bounds of its bucket lie. */
  void addDirectoryAddresses(long hash, LongArrayList addresses) {
    long at = bucketOf(hash, buckets) * DIRECTORY_ENTRY;
    addresses.add(directory.address(at));
    addresses.add(directory.address(at + DIRECTORY_ENTRY));
  }

  /** False for all but about one in fifty of the keys that it lacks. */
  boolean mayHold(long hash) {
    long filter = directory.getLong(bucketOf(hash, buckets) * DIRECTORY_ENTRY + Long.BYTES);
    return (~filter & bits(hash)) == 0;
  }

  /** Tells where in the spool a bucket begins, has its middle and ends. It must not be empty. */
  void addBucketAddresses(long hash, LongArrayList addresses) {
    long bucket = bucketOf(hash, buckets);
    long first = startOf(bucket);
    long last = startOf(bucket + 1) - 1;
    addresses.add(entries.address(first));
    addresses.add(entries.address((first + last) / 2));
    addresses.add(entries.address(last));
  }

  /** Reads the entries among which a key would be. */
  void readBucket(long hash, Bytes out) {
    long bucket = bucketOf(hash, buckets);
    entries.read(startOf(bucket), startOf(bucket + 1), out);
  }

  /** All its entries, about this many bytes at a time. Each such share is a fair sample. */
  Merge.Source source(int bytes) {
    return new Merge.Source() {
      private final Bytes share = new Bytes(0);
      private long bucket;

      @Override
      public Bytes next() {
        long from = startOf(bucket);
        while (bucket < buckets && startOf(bucket) - from < bytes) {
          bucket++;
        }
        entries.read(from, startOf(bucket), share);
        return share;
      }
    };
  }

  void free() {
    directory.free();
    entries.free();
  }
}
