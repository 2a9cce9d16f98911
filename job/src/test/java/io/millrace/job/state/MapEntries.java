package io.millrace.job.state;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import org.apache.flink.runtime.state.KeyGroupRange;

/** Entries over a map, and a spool that all tests share. */
public final class MapEntries {
  public static final int GROUPS = 4;

  private static final Spool SPOOL = newSpool();

  private MapEntries() {}

  static Spool newSpool() {
    try {
      return new Spool(Path.of(System.getProperty("java.io.tmpdir")));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static Entries of(Store journals, long budget) {
    return of(journals, SPOOL, budget);
  }

  static Entries of(Store journals, Spool spool, long budget) {
    return new Entries(journals, spool, budget, KeyGroupRange.of(0, GROUPS - 1), GROUPS);
  }
}
