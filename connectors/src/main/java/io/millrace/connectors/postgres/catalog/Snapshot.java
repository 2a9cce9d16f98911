package io.millrace.connectors.postgres.catalog;

import java.util.Arrays;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Which transactions a new statement sees.
 *
 * @param oldestOpen every transaction below this id has ended
 * @param end no transaction from this id on has ended
 * @param open the ones between that have not, by the low 32 bits of their ids
 */
public record Snapshot(long oldestOpen, long end, Set<Integer> open) {
  static Snapshot parse(String text) {
    long[] ids = Pattern.compile("[:,]").splitAsStream(text).mapToLong(Long::parseLong).toArray();
    return new Snapshot(
        ids[0],
        ids[1],
        Arrays.stream(ids, 2, ids.length).mapToObj(id -> (int) id).collect(Collectors.toSet()));
  }

  /** The WAL gives only the low 32 bits of an id, which wrap around. */
  public boolean sees(int committed) {
    return committed - (int) end < 0 && !open.contains(committed);
  }
}
