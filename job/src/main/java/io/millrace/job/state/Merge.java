package io.millrace.job.state;

import io.millrace.connectors.row.type.Bytes;
import java.util.List;

/** Makes one run of several sources. Of a key's entries, the newest stays. */
final class Merge {
  private static final long END = Long.MAX_VALUE;

  /** Entries of distinct keys, in the order of their hashes' high halves. */
  interface Source {
    /** The next few, or at the end none. They may be overwritten by the next call. */
    Bytes next();
  }

  /** Takes the entries that stay. */
  interface Target {
    void add(long hash, byte[] data, int at);
  }

  /** A source's next entry. */
  private static final class Head {
    private final Source source;
    private Bytes entries = new Bytes(0);
    private int at;
    private long hash;
    private long order;

    Head(Source source) {
      this.source = source;
      moveTo(0);
    }

    void moveTo(int entry) {
      at = entry;
      if (at == entries.size()) {
        entries = source.next();
        at = 0;
      }
      if (entries.size() == 0) {
        order = END;
      } else {
        hash = Entry.hash(entries.array(), at);
        order = Keys.high(hash);
      }
    }
  }

  private Merge() {}

  /** The sources are in order from the newest to the oldest. */
  static void run(List<Source> sources, Target target) {
    Head[] heads = sources.stream().map(Head::new).toArray(Head[]::new);
    // The keys of the present order that have been passed on, if another entry has that order.
    Bytes seen = new Bytes(0);
    for (Head head = lowest(heads); head.order != END; ) {
      long order = head.order;
      byte[] data = head.entries.array();
      boolean isNew = Entry.search(seen, data, head.at) == Entry.NONE;
      if (isNew) {
        target.add(head.hash, data, head.at);
        Entry.begin(seen, data, head.at, Entry.REMOVED);
      }
      head.moveTo(Entry.end(data, head.at));
      head = lowest(heads);
      if (head.order != order) {
        seen.truncate(0);
      }
    }
  }

  /** Of equals, the first. */
  private static Head lowest(Head[] heads) {
    Head lowest = heads[0];
    for (int i = 1; i < heads.length; i++) {
      lowest = heads[i].order < lowest.order ? heads[i] : lowest;
    }
    return lowest;
  }
}
