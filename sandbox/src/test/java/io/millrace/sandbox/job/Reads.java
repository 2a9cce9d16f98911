package io.millrace.sandbox.job;

import java.util.List;

/** The ways in which people read a replacing table. All must give the same rows. */
public final class Reads {
  private Reads() {}

  /** Queries for each live row's key, and for a value that is never NULL. */
  public static List<String> of(String table, String key, String value) {
    String withFinal = "select %s, %s from %s final".formatted(key, value, table);
    return List.of(
        withFinal + " settings do_not_merge_across_partitions_select_final = 0",
        withFinal + " settings do_not_merge_across_partitions_select_final = 1",
        "select %1$s, argMax(%2$s, _version) from %3$s group by %1$s having argMax(_deleted, _version) = 0"
            .formatted(key, value, table));
  }
}
