package io.millrace.connectors.row;

import java.io.Serializable;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How a dedup or upsert table chooses among the records of one key.
 *
 * @param ttlMillis how much later than the kept record another must be to be kept too
 * @param timeColumn the time by which {@code ttlMillis} is measured
 * @param compare a record wins if this column is at least the stored one
 * @param deleteColumn a record in which this column is true deletes its key
 * @param merge makes an upsert partial, unless it is empty
 */
public record Rule(
    Hash hash,
    @Nullable Long ttlMillis,
    @Nullable String timeColumn,
    @Nullable String compare,
    @Nullable String deleteColumn,
    Map<String, Merge> merge)
    implements Serializable {
  public static final Rule PLAIN = new Rule(Hash.NONE, null, null, null, null, Map.of());

  /** What stands for a key in state. */
  public enum Hash {
    NONE,
    MURMUR3_128
  }

  /** How a partial upsert combines a column's stored value with a new one. */
  public enum Merge {
    OVERWRITE,
    FORCE_OVERWRITE,
    IGNORE,
    INCREMENT,
    MAX,
    MIN,
    APPEND,
    UNION
  }

  public Rule {
    // A table's fingerprint must not depend on the order of a map.
    merge = Collections.unmodifiableMap(new TreeMap<>(merge));
  }

  public boolean partial() {
    return !merge.isEmpty();
  }

  /** The columns that decide whether a record wins. */
  List<String> decidingColumns() {
    return Stream.of(compare, timeColumn).filter(Objects::nonNull).toList();
  }
}
