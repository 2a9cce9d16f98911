package io.millrace.connectors.row;

import io.millrace.connectors.row.type.Bytes;
import java.util.function.Consumer;

/** Writes rows of one table. After {@code begin}, write the values to {@link #out}, then end. */
@SuppressWarnings("ReferenceEquality") // Only the very same array can go on being lent.
public final class RowsBuilder {
  /** Rows are passed on at about this size, which stays in a processor's cache. */
  public static final int FULL = 128 * 1024;

  private static final byte[] NOTHING = new byte[0];

  private final Table table;
  private Bytes out = new Bytes(0);
  private int count;
  private int row;

  /** Rows that were copied, and so far lie end to end in their own array. They come last. */
  private byte[] lent = NOTHING;

  private int lentFrom;
  private int lentTo;

  public RowsBuilder(Table table) {
    this.table = table;
  }

  public Table table() {
    return table;
  }

  public Bytes out() {
    return out;
  }

  public void beginRow(long version) {
    begin(version, 0);
  }

  public void beginTombstone(long version) {
    begin(version, 1);
  }

  /** Begins a row of the same version and kind as another. */
  public void beginLike(Rows rows, int other) {
    begin(rows.version(other), rows.data()[other + Rows.TOMBSTONE]);
  }

  private void begin(long version, int tombstone) {
    if (lent != NOTHING) {
      takeLent();
    }
    row = out.extend(Rows.VALUES);
    Bytes.setLong(out.array(), row + Rows.VERSION, version);
    out.array()[row + Rows.TOMBSTONE] = (byte) tombstone;
  }

  public void end() {
    Bytes.setInt(out.array(), row, out.size() - row);
    count++;
  }

  /** Takes back the row that was begun. */
  public void abandon() {
    out.truncate(row);
  }

  /** Neighbours are copied at once, and a whole run not at all. So the row must stay as it is. */
  public void copy(Rows rows, int other) {
    if (rows.data() != lent || other != lentTo) {
      takeLent();
      lent = rows.data();
      lentFrom = other;
    }
    lentTo = rows.end(other);
    count++;
  }

  private void takeLent() {
    out.put(lent, lentFrom, lentTo - lentFrom);
    forgetLent();
  }

  private void forgetLent() {
    lent = NOTHING;
    lentFrom = 0;
    lentTo = 0;
  }

  public boolean isEmpty() {
    return count == 0;
  }

  public boolean isFull() {
    return out.size() + lentTo - lentFrom >= FULL;
  }

  /** Passes on the rows, if there are any. */
  public void drainTo(Consumer<? super Rows> receiver) {
    if (count > 0) {
      receiver.accept(build(0));
    }
  }

  /** Hands over the rows, and starts again. */
  public Rows build(long sweptFloor) {
    byte[] data = lent;
    if (out.size() > 0 || lentTo - lentFrom < lent.length) {
      takeLent();
      data = out.toArray();
    }
    forgetLent();
    Rows rows = new Rows(table, data, count, sweptFloor);
    if (out.size() > 4 * FULL) {
      out = new Bytes(0);
    }
    out.truncate(0);
    count = 0;
    return rows;
  }
}
