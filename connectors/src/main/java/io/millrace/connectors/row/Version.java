package io.millrace.connectors.row;

/**
 * A row's version is {@code epoch << 32 | position}. Positions step by four, which leaves room for
 * a tombstone on either side of a row. The last positions of an epoch belong to its moves.
 */
public final class Version {
  public static final int STEP = 4;

  /** Stamping stops here, below the positions of moves. */
  public static final long LAST_POSITION = 0xFFFF_FFF0L;

  private static final long MOVE_POSITION = 0xFFFF_FFFEL;

  private Version() {}

  public static long of(long epoch, long position) {
    if (position > LAST_POSITION) {
      throw new IllegalStateException(
          "A billion changes passed without a checkpoint. Find out why checkpoints do not start.");
    }
    return epoch << 32 | position;
  }

  /** The version of the rows that an epoch's moves write. Their tombstones are one lower. */
  public static long ofMoves(long epoch) {
    return epoch << 32 | MOVE_POSITION;
  }

  public static long epoch(long version) {
    return version >>> 32;
  }
}
