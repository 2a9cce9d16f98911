package io.millrace.job.verify;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * How one table compares with its source. It holds keys and the names of columns, and no other
 * value.
 *
 * @param rows how many it should have
 * @param fetched keys whose rows were read, as no checksum vouched for them
 * @param differences how many keys differ, by kind
 * @param examples the first few of them
 * @param repaired keys that differed, and were mended
 * @param busy keys that were written again each time that they were compared
 * @param unchecked further keys that differed at first sight, and were too many to read again
 */
public record Verdict(
    String table,
    boolean equal,
    long rows,
    long fetched,
    Map<Kind, Long> differences,
    List<Example> examples,
    long repaired,
    long busy,
    long unchecked,
    List<String> notes) {

  /** How a key's rows in ClickHouse can be wrong. */
  public enum Kind {
    DIFFERENT,
    MISSING,
    /** PostgreSQL has no such row, or the filter drops it. */
    EXTRA,
    /** More than one row is live. */
    DOUBLED;

    @JsonValue
    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** A key that differs, as the text of each of its columns, and the columns in which it does. */
  public record Example(List<String> key, Kind kind, List<String> columns) {}
}
