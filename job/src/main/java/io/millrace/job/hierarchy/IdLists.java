package io.millrace.job.hierarchy;

import io.millrace.connectors.row.type.Bytes;
import io.millrace.job.state.Page;
import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import it.unimi.dsi.fastutil.longs.LongArrayList;

/** A short list of integers for each of many ids, as varints in pages. */
final class IdLists {
  private final Long2ObjectMap<Page> pages = new Long2ObjectOpenHashMap<>();
  private final Bytes scratch = new Bytes(64);

  /** Replaces what {@code values} holds by an id's list, and tells whether it has one. */
  boolean get(long id, LongArrayList values) {
    values.clear();
    Page page = pages.get(Ids.page(id));
    int index = page == null ? -1 : page.find(Ids.slot(id));
    if (page == null || index < 0) {
      return false;
    }
    unpack(page.data(), page.start(index), page.end(index), values);
    return true;
  }

  static void unpack(byte[] packed, int from, int to, LongArrayList values) {
    values.clear();
    for (int at = from; at < to; at = Bytes.skipVarint(packed, at)) {
      values.add(Bytes.getVarint(packed, at));
    }
  }

  void put(long id, LongArrayList values) {
    scratch.truncate(0);
    for (int i = 0; i < values.size(); i++) {
      scratch.putVarint(values.getLong(i));
    }
    Page page = pages.get(Ids.page(id));
    if (page == null) {
      page = new Page();
      pages.put(Ids.page(id), page);
    }
    page.put(Ids.slot(id), scratch.array(), 0, scratch.size());
  }

  void remove(long id) {
    Page page = pages.get(Ids.page(id));
    if (page != null && page.find(Ids.slot(id)) >= 0) {
      page.remove(page.find(Ids.slot(id)));
      if (page.count() == 0) {
        pages.remove(Ids.page(id));
      }
    }
  }
}
