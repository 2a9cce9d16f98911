package io.millrace.job.state;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A store on the heap. */
public final class MapStore implements Store {
  private final Map<StateKey, byte[]> values = new HashMap<>();

  public int reads;
  public long written;

  @Override
  public byte @Nullable [] get(StateKey key) {
    reads++;
    return values.get(key);
  }

  @Override
  public void put(StateKey key, byte[] value) {
    written += value.length;
    values.put(key, value);
  }

  @Override
  public void remove(StateKey key) {
    values.remove(key);
  }

  @Override
  public List<StateKey> keys() {
    return List.copyOf(values.keySet());
  }
}
