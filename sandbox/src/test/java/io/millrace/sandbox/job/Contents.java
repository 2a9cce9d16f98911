package io.millrace.sandbox.job;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.collect.Multisets;
import java.util.Collection;
import java.util.List;

/** Compares many rows in any order, and shows a few of those that differ. */
public final class Contents {
  private static final int SHOWN = 5;
  private static final int WIDTH = 300;

  private Contents() {}

  public static <R> void assertSame(String what, Collection<R> actual, Collection<R> expected) {
    Multiset<R> found = HashMultiset.create(actual);
    Multiset<R> wanted = HashMultiset.create(expected);
    if (!found.equals(wanted)) {
      throw new AssertionError(
          "%s: %d rows, where %d were expected.%nMissing: %s%nUnexpected: %s"
              .formatted(
                  what,
                  found.size(),
                  wanted.size(),
                  sample(Multisets.difference(wanted, found)),
                  sample(Multisets.difference(found, wanted))));
    }
  }

  private static String sample(Multiset<?> rows) {
    List<String> some =
        rows.stream()
            .map(Object::toString)
            .sorted()
            .limit(SHOWN)
            .map(row -> row.substring(0, Math.min(row.length(), WIDTH)))
            .toList();
    return rows.size() + ", such as " + some;
  }
}
