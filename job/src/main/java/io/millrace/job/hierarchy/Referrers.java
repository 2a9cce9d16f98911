package io.millrace.job.hierarchy;

import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import it.unimi.dsi.fastutil.longs.LongOpenHashSet;
import it.unimi.dsi.fastutil.longs.LongSet;
import java.util.function.LongConsumer;

/** For each node, the ids that point at it: its children, or one link's rows. */
final class Referrers {
  /** A longer list is a hash set, so that a change costs the same under any parent. */
  private static final int LONGEST_LIST = 32;

  private final IdLists lists = new IdLists();
  private final Long2ObjectMap<LongSet> sets = new Long2ObjectOpenHashMap<>();
  private final LongArrayList list = new LongArrayList();

  void add(long node, long id) {
    LongSet set = sets.get(node);
    if (set != null) {
      set.add(id);
      return;
    }
    lists.get(node, list);
    list.add(id);
    if (list.size() > LONGEST_LIST) {
      sets.put(node, new LongOpenHashSet(list));
      lists.remove(node);
    } else {
      lists.put(node, list);
    }
  }

  void remove(long node, long id) {
    LongSet set = sets.get(node);
    if (set != null) {
      set.remove(id);
      if (set.isEmpty()) {
        sets.remove(node);
      }
    } else if (lists.get(node, list) && list.rem(id)) {
      if (list.isEmpty()) {
        lists.remove(node);
      } else {
        lists.put(node, list);
      }
    }
  }

  void forEach(long node, LongConsumer visitor) {
    LongSet set = sets.get(node);
    if (set != null) {
      set.forEach(visitor);
    } else if (lists.get(node, list)) {
      list.forEach(visitor);
    }
  }
}
