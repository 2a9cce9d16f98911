package io.millrace.job.state;

/** Stands at one key of some state, and reads or changes its value. */
public interface Cursor {
  /** Tells whether a value is of no more use. */
  interface Spent {
    boolean test(byte[] data, int start);
  }

  /** Whether the key has a value. This and the next three hold only until it is changed. */
  boolean isFound();

  /** The array that holds the value. */
  byte[] data();

  int start();

  int end();

  /** Gives the key a new value. */
  void put(byte[] value, int from, int to);

  void remove();
}
