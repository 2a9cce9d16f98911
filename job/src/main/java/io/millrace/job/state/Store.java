package io.millrace.job.state;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Durable bytes by key. Flink's keyed state is one; a test's map is another. */
public interface Store {
  byte @Nullable [] get(StateKey key);

  void put(StateKey key, byte[] value);

  void remove(StateKey key);

  /** All keys, as they are now. */
  List<StateKey> keys();
}
