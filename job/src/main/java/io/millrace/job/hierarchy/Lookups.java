package io.millrace.job.hierarchy;

import static java.util.Objects.requireNonNull;

import io.millrace.connectors.row.Rows;
import io.millrace.job.state.Page;
import org.jspecify.annotations.Nullable;

/**
 * For each of some rows: its owner, and the page that holds that owner's path if it has one. Pages
 * are seldom in the processor's cache. So each step is a short loop over all the rows, whose waits
 * for memory overlap.
 */
final class Lookups {
  /** Most paths are shorter, so a read at a path's end and one this far before reach all of it. */
  private static final int USUAL_PATH = 32;

  private final long[] owners;
  private final @Nullable StoredPaths[] paths;
  private final @Nullable Page[] pages;

  /** Only so that the reads of the paths are not optimised away. */
  @SuppressWarnings("unused")
  private int sum;

  /** The stored paths are in the order of the table's owner columns. */
  Lookups(Rows rows, Owners columns, StoredPaths[] byColumn) {
    owners = new long[rows.count()];
    paths = new StoredPaths[owners.length];
    pages = new Page[owners.length];
    findOwners(rows, columns, byColumn);
    findPages();
    prefetchPaths();
  }

  private void findOwners(Rows rows, Owners columns, StoredPaths[] byColumn) {
    for (int i = 0, row = 0; i < owners.length; i++, row = rows.end(row)) {
      int column = columns.find(rows, row);
      owners[i] = columns.id();
      paths[i] = column == Owners.NONE ? null : byColumn[column];
    }
  }

  private void findPages() {
    for (int i = 0; i < owners.length; i++) {
      StoredPaths stored = paths[i];
      pages[i] = stored == null ? null : stored.pageOf(owners[i]).read();
    }
  }

  private void prefetchPaths() {
    int[] ends = new int[owners.length];
    for (int i = 0; i < owners.length; i++) {
      Page page = pages[i];
      int entry = page == null ? -1 : page.find(Owners.slot(owners[i]));
      ends[i] = page == null || entry < 0 ? 0 : page.end(entry);
    }
    int read = 0;
    for (int i = 0; i < owners.length; i++) {
      Page page = pages[i];
      if (page != null && ends[i] > 0) {
        read += page.data()[ends[i] - 1] + page.data()[Math.max(0, ends[i] - USUAL_PATH)];
      }
    }
    sum = read;
  }

  /** Null if the row has no owner. */
  @Nullable Page page(int index) {
    return pages[index];
  }

  long owner(int index) {
    return owners[index];
  }

  StoredPaths paths(int index) {
    return requireNonNull(paths[index]);
  }
}
