package io.millrace.job.state;

import com.google.common.collect.ObjectArrays;
import io.millrace.connectors.row.type.Bytes;
import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * The entries of one key group: a buffer on the heap, and behind it runs that are each larger than
 * all the newer ones. A full buffer is merged with the runs of about its size. So with n entries,
 * there are log n runs, and each entry has been copied log n times.
 */
final class Group {
  /** A run joins a merge if it has at most this many times the bytes of those before it. */
  private static final double MERGED = 1.3;

  /** The share of spent entries that is worth a merge of its own. */
  private static final double SPENT = 0.25;

  /** How many bytes of a run are looked at to judge that. */
  private static final int SAMPLE = 4096;

  /** The buffer is copied whole into the journal and into a merge. */
  private static final long LARGEST_BUFFER = 4 << 20;

  private final Buffer buffer = new Buffer();
  private final Journal journal;
  private final Spool spool;
  private final Long2ObjectMap<Cursor.Spent> spent;
  private final double pace;
  private final long limit;

  /** From the newest to the oldest. */
  private Run[] runs = {};

  /**
   * Builds the group again from its journal.
   *
   * @param spent for some tables, the test of the values that may be forgotten
   * @param pace from a half to one. Groups fill alike, and this keeps their large merges apart
   */
  Group(
      Journal journal, Spool spool, Long2ObjectMap<Cursor.Spent> spent, long budget, double pace) {
    this.journal = journal;
    this.spool = spool;
    this.spent = spent;
    this.pace = pace;
    this.limit = (long) (Math.min(LARGEST_BUFFER, budget) * pace);
    journal.replay(this::replay);
  }

  private void replay(byte[] data, int from, int to) {
    for (int at = from; at < to; at = Entry.end(data, at)) {
      buffer.put(
          Entry.hash(data, at), data, at, data, Entry.value(data, at), Entry.length(data, at));
    }
    buffer.takeTail();
    trim();
  }

  Buffer buffer() {
    return buffer;
  }

  Run[] runs() {
    return runs;
  }

  /** Brings the buffer back within its budget. */
  void trim() {
    if (buffer.weight() > limit) {
      int merged = 0;
      for (long size = buffer.size();
          merged < runs.length && runs[merged].size() <= MERGED * size; ) {
        size += runs[merged++].size();
      }
      merge(merged);
    }
  }

  /** Makes one run of the buffer and some of the newest runs. */
  private void merge(int merged) {
    writeTail();
    List<Run> inputs = Arrays.asList(runs).subList(0, merged);
    Run.Writer writer =
        new Run.Writer(
            spool,
            buffer.count() + inputs.stream().mapToLong(Run::count).sum(),
            buffer.size() + inputs.stream().mapToLong(Run::size).sum());
    List<Merge.Source> sources = new ArrayList<>(List.of(buffer.drain(limit)));
    inputs.forEach(run -> sources.add(run.source(Spool.BLOCK)));
    boolean hidesOlder = merged < runs.length;
    Merge.run(
        sources,
        (hash, data, at) -> {
          if (Entry.length(data, at) != Entry.REMOVED && !isSpent(data, at)) {
            Entry.copy(writer.add(hash), data, at);
          } else if (hidesOlder) {
            Entry.begin(writer.add(hash), data, at, Entry.REMOVED);
          }
        });
    inputs.forEach(Run::free);
    runs = ObjectArrays.concat(writer.finish(), Arrays.copyOfRange(runs, merged, runs.length));
  }

  private boolean isSpent(byte[] data, int at) {
    Cursor.Spent test = spent.get(Entry.table(data, at));
    return test != null
        && Entry.length(data, at) != Entry.REMOVED
        && test.test(data, Entry.value(data, at));
  }

  private void writeTail() {
    journal.append(buffer.data(), buffer.takeTail(), buffer.size());
  }

  /** Makes every change durable. */
  void flush() {
    trim();
    writeTail();
  }

  /** Rewrites, if much of the journal was replaced or is spent. */
  void tidy() {
    long size = buffer.size() + Arrays.stream(runs).mapToLong(Run::size).sum();
    if (journal.size() > (1 + pace) * (size + Spool.BLOCK)
        || (!spent.isEmpty() && spentSize() > SPENT * size)) {
      rewrite();
    }
  }

  /** Merges all, and writes the journal anew. */
  void rewrite() {
    merge(runs.length);
    journal.rewrite(runs[0].source(Spool.BLOCK));
  }

  /** An estimate, from samples. */
  private double spentSize() {
    double size = buffer.size() * spentShare(buffer.sample(SAMPLE));
    for (Run run : runs) {
      size += run.size() * spentShare(run.source(SAMPLE).next());
    }
    return size;
  }

  private double spentShare(Bytes entries) {
    byte[] data = entries.array();
    double share = 0;
    for (int at = 0; at < entries.size(); at = Entry.end(data, at)) {
      share += isSpent(data, at) ? (double) (Entry.end(data, at) - at) / entries.size() : 0;
    }
    return share;
  }
}
