package io.millrace.connectors.postgres.stream;

/**
 * How far the WAL has been read. A change's own position is neither unique nor rising, so changes
 * are counted instead.
 *
 * @param lsn the end of the last whole transaction, or 0 before the slot is open
 * @param transaction the commit position of the transaction that is under way, or 0
 * @param changes how many of its changes have been received
 */
public record WalPosition(long lsn, long transaction, long changes) {
  public static final WalPosition NONE = new WalPosition(0, 0, 0);
}
