package io.millrace.connectors.postgres.load;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How a table's marks tell of its load. The ledger keeps the highest of each, and floors only rise.
 */
public final class LoadMarks {

  /** A load's floor, plus the millionths of it that have been read. */
  private static final String REACHED = "loaded";

  private static final double WHOLE = 1_000_000;

  private LoadMarks() {}

  public static Map<String, Long> reached(long floor, double share) {
    return Map.of(REACHED, floor + (long) (share * WHOLE));
  }

  /** The share of a load that has been read, or null while it waits to begin. */
  public static @Nullable Double share(long floor, Map<String, Long> positions) {
    long read = positions.getOrDefault(REACHED, 0L) - floor;
    return read < 0 ? null : read / WHOLE;
  }
}
