package io.millrace.connectors.postgres.stream;

/**
 * Which history of which server has been read. After a failover, the same position can stand for
 * other changes.
 *
 * @param system the identifier that a server shares with its standbys, or 0 before the first read
 * @param timeline rises with each promotion
 * @param readAhead rows that were read from the tables may show commits up to this position
 */
public record Lineage(long system, long timeline, long readAhead) {
  public static final Lineage NONE = new Lineage(0, 0, 0);

  /** The same, once rows have been read up to a position. */
  public Lineage readUpTo(long position) {
    return new Lineage(system, timeline, Math.max(readAhead, position));
  }
}
