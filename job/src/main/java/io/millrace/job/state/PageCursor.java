package io.millrace.job.state;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/** A cursor over values that share pages. */
public final class PageCursor implements Cursor {
  private final Pages pages;
  private Pages.@Nullable Cached cached;
  private Page page = new Page();
  private @Nullable Spent spent;
  private int slot;
  private int index;

  public PageCursor(Pages pages) {
    this.pages = pages;
  }

  /** It may be used there until the pages are trimmed or flushed. */
  public PageCursor moveTo(long table, long number, int newSlot) {
    cached = pages.get(table, number);
    page = cached.read();
    slot = newSlot;
    index = page.find(slot);
    return this;
  }

  /** From now on, a page that must be written anyway loses the values that pass this test. */
  public void forget(@Nullable Spent test) {
    spent = test;
  }

  @Override
  public boolean isFound() {
    return index >= 0;
  }

  @Override
  public byte[] data() {
    return page.data();
  }

  @Override
  public int start() {
    return page.start(index);
  }

  @Override
  public int end() {
    return page.end(index);
  }

  @Override
  public void put(byte[] value, int from, int to) {
    write().put(slot, value, from, to);
  }

  @Override
  public void remove() {
    index = write().find(slot);
    if (index >= 0) {
      page.remove(index);
    }
  }

  private Page write() {
    if (spent != null && !requireNonNull(cached).isDirty()) {
      for (int each = page.count() - 1; each >= 0; each--) {
        if (spent.test(page.data(), page.start(each))) {
          page.remove(each);
        }
      }
    }
    return requireNonNull(cached).write();
  }
}
