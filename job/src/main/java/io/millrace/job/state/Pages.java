package io.millrace.job.state;

import io.millrace.connectors.row.type.Bytes;
import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.LongPredicate;

/**
 * A bounded heap cache of pages, in front of a store. Changes reach the store at a flush.
 *
 * <p>A page that the store did not have leaves at the next flush: a load makes many, and seldom
 * comes back to one. If it is needed again, it is read and stays.
 */
public final class Pages {
  private static final int ENTRY = 140;

  private final Store store;
  private final long budget;

  /** By table, and then by page. */
  private final Long2ObjectMap<Long2ObjectMap<Cached>> cache = new Long2ObjectOpenHashMap<>();

  private final Deque<Cached> clock = new ArrayDeque<>();
  private final List<Cached> newborn = new ArrayList<>();

  private final List<Cached> dirty = new ArrayList<>();
  private final List<Cached> unweighed = new ArrayList<>();
  private final Bytes scratch = new Bytes(0);
  private long weight;

  /** A page in the cache. It may be used until the next {@link #trim} or {@link #flush}. */
  public final class Cached {
    private final StateKey key;
    private final Page page;
    private boolean isDirty;
    private boolean isWeighed = true;
    private boolean isUsed;
    private int ownWeight;

    private Cached(StateKey key, Page page) {
      this.key = key;
      this.page = page;
    }

    public Page read() {
      return page;
    }

    /** Whether it has changed since the last flush. */
    public boolean isDirty() {
      return isDirty;
    }

    /** The page, to be changed. */
    public Page write() {
      if (!isDirty) {
        isDirty = true;
        dirty.add(this);
      }
      weighLater();
      return page;
    }

    private void weighLater() {
      if (isWeighed) {
        isWeighed = false;
        unweighed.add(this);
      }
    }
  }

  public Pages(Store store, long budget) {
    this.store = store;
    this.budget = budget;
  }

  public Cached get(long table, long page) {
    Cached cached = pagesOf(table).get(page);
    if (cached == null) {
      return load(new StateKey(table, page));
    }
    cached.isUsed = true;
    return cached;
  }

  private Long2ObjectMap<Cached> pagesOf(long table) {
    return cache.computeIfAbsent(table, unused -> new Long2ObjectOpenHashMap<>());
  }

  private Cached load(StateKey key) {
    byte[] stored = store.get(key);
    Cached cached = new Cached(key, stored == null ? new Page() : Page.of(stored));
    pagesOf(key.table()).put(key.page(), cached);
    (stored == null ? newborn : clock).add(cached);
    cached.weighLater();
    return cached;
  }

  /** Brings the cache back within its budget. A page that was used again gets a second chance. */
  public void trim() {
    weigh();
    while (weight > budget) {
      if (newborn.size() > clock.size()) {
        flush();
        continue;
      }
      Cached oldest = clock.removeFirst();
      if (oldest.isUsed) {
        oldest.isUsed = false;
        clock.add(oldest);
      } else {
        if (oldest.isDirty) {
          flush();
        }
        evict(oldest);
      }
    }
  }

  private void weigh() {
    for (Cached cached : unweighed) {
      weight -= cached.ownWeight;
      cached.ownWeight = ENTRY + cached.page.heapSize();
      weight += cached.ownWeight;
      cached.isWeighed = true;
    }
    unweighed.clear();
  }

  private void evict(Cached cached) {
    pagesOf(cached.key.table()).remove(cached.key.page());
    weight -= cached.ownWeight;
  }

  public void flush() {
    for (Cached cached : dirty) {
      if (cached.page.count() == 0) {
        store.remove(cached.key);
      } else {
        store.put(cached.key, cached.page.toBytes(scratch));
      }
      cached.isDirty = false;
    }
    dirty.clear();
    weigh();
    newborn.forEach(this::evict);
    newborn.clear();
  }

  /** Visits every page of one table, or with a predicate that is always true, of all. */
  public void forEach(LongPredicate table, BiConsumer<StateKey, Cached> visitor) {
    flush();
    for (StateKey key : store.keys()) {
      if (table.test(key.table())) {
        visitor.accept(key, get(key.table(), key.page()));
        trim();
      }
    }
  }
}
