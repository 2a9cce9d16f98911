package io.millrace.job.state;

import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.flink.runtime.state.KeyedStateBackend;
import org.apache.flink.runtime.state.VoidNamespace;
import org.apache.flink.runtime.state.heap.HeapKeyedStateBackend;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.jspecify.annotations.Nullable;

/**
 * Walks the store behind some {@link Entries}, a slice at a time. A round fills their filter, which
 * no checkpoint holds, and removes what has expired. The first begins at once.
 *
 * <p>It removes from the store alone. A changed value in the cache is written later all the same,
 * and an unchanged one is only remembered for longer. What the store does not have yet is left to a
 * later round.
 */
public final class Patrol implements AutoCloseable {
  private final Entries entries;
  private final Store store;
  private final Supplier<Stream<StateKey>> keys;
  private final Map<Long, Predicate<byte[]>> expired = new HashMap<>();
  private Stream<StateKey> round = Stream.empty();
  private @Nullable Iterator<StateKey> rest;
  private boolean due = true;

  /** Keys that the filter holds, and the store does not. */
  private long removed;

  /** A stream of keys must bear changes to the store while it is open. */
  public Patrol(Entries entries, Store store, Supplier<Stream<StateKey>> keys) {
    this.entries = entries;
    this.store = store;
    this.keys = keys;
  }

  /** The keys of one of an operator's states. RocksDB reads them as they are asked for. */
  public static Supplier<Stream<StateKey>> keysOf(AbstractStreamOperator<?> operator, String name) {
    KeyedStateBackend<StateKey> backend = operator.getKeyedStateBackend();
    Supplier<Stream<StateKey>> keys = () -> backend.getKeys(name, VoidNamespace.INSTANCE);
    return backend instanceof HeapKeyedStateBackend ? () -> keys.get().toList().stream() : keys;
  }

  /** Asks for a round that removes those values of a table that pass a test. */
  public void expire(long table, Predicate<byte[]> test) {
    expired.put(table, test);
    due = true;
  }

  /** Visits at most this many keys. */
  public void walk(int most) {
    if (rest == null && due) {
      begin();
    }
    for (int left = most; rest != null && left > 0; left--) {
      if (rest.hasNext()) {
        visit(rest.next());
      } else {
        entries.trustFilter();
        close();
      }
    }
  }

  private void begin() {
    if (removed > entries.filter().capacity() / 2) {
      entries.distrustFilter();
      removed = 0;
    }
    due = false;
    round = keys.get();
    rest = round.iterator();
  }

  private void visit(StateKey key) {
    entries.filter().add(key.hashCode());
    Predicate<byte[]> test = expired.get(key.table());
    if (test != null) {
      byte[] value = store.get(key);
      if (value != null && test.test(value)) {
        store.remove(key);
        removed++;
      }
    }
  }

  @Override
  public void close() {
    rest = null;
    round.close();
  }
}
