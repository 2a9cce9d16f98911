package io.millrace.job.dedup;

import static java.util.Objects.requireNonNull;

import io.millrace.connectors.row.Rows;
import io.millrace.job.state.Pages;
import org.jspecify.annotations.Nullable;

/** The memory of a table whose key is an integer. */
final class PagedMemory implements Memory {
  private final RowKeys keys;
  private final Pages pages;
  private Pages.@Nullable Cached cached;
  private int slot;
  private int index;

  PagedMemory(RowKeys keys, Pages pages) {
    this.keys = keys;
    this.pages = pages;
  }

  @Override
  public boolean find(Rows rows, int row) {
    cached = keys.page(pages, rows, row);
    slot = keys.slot(rows, row);
    index = cached.read().find(slot);
    return index >= 0;
  }

  @Override
  public byte[] data() {
    return requireNonNull(cached).read().data();
  }

  @Override
  public int start() {
    return requireNonNull(cached).read().start(index);
  }

  @Override
  public int end() {
    return requireNonNull(cached).read().end(index);
  }

  @Override
  public void put(byte[] value, int from, int to) {
    requireNonNull(cached).write().put(slot, value, from, to);
  }

  @Override
  public void remove() {
    requireNonNull(cached).write().remove(index);
  }
}
