package io.millrace.job.state;

import com.google.common.hash.BloomFilter;
import com.google.common.hash.Funnels;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.stream.Stream;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.api.common.typeutils.base.array.BytePrimitiveArraySerializer;
import org.apache.flink.configuration.TaskManagerOptions;
import org.apache.flink.runtime.state.KeyedStateBackend;
import org.apache.flink.runtime.state.VoidNamespace;
import org.apache.flink.runtime.state.VoidNamespaceSerializer;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.jspecify.annotations.Nullable;

/** A keyed operator's state. It takes any key of the subtask, not only the current record's. */
public final class KeyedStore implements Store {
  private static final long LARGEST_CACHE = 256L << 20;
  private static final int FILTERED_KEYS = 2_000_000;

  private final KeyedStateBackend<StateKey> backend;
  private final String name;
  private final ValueState<byte[]> state;

  /**
   * The keys that were written, if the state began empty. It spares RocksDB's read for a new key,
   * of which a first load has many.
   */
  private final @Nullable BloomFilter<Integer> written;

  public KeyedStore(AbstractStreamOperator<?> operator, String name) throws Exception {
    this.backend = operator.getKeyedStateBackend();
    this.name = name;
    this.state =
        backend.getPartitionedState(
            VoidNamespace.INSTANCE,
            VoidNamespaceSerializer.INSTANCE,
            new ValueStateDescriptor<>(name, BytePrimitiveArraySerializer.INSTANCE));
    try (Stream<StateKey> keys = backend.getKeys(name, VoidNamespace.INSTANCE)) {
      boolean isEmpty = keys.findAny().isEmpty();
      written = isEmpty ? BloomFilter.create(Funnels.integerFunnel(), FILTERED_KEYS) : null;
    }
  }

  /** The size of a cache that may take one part in {@code parts} of a slot's share of the heap. */
  public static long cacheSize(AbstractStreamOperator<?> operator, int parts) {
    int slots =
        operator
            .getRuntimeContext()
            .getTaskManagerRuntimeInfo()
            .getConfiguration()
            .get(TaskManagerOptions.NUM_TASK_SLOTS);
    return Math.min(LARGEST_CACHE, Runtime.getRuntime().maxMemory() / slots / parts);
  }

  @Override
  public byte @Nullable [] get(StateKey key) {
    if (written != null && !written.mightContain(key.hashCode())) {
      return null;
    }
    backend.setCurrentKey(key);
    try {
      return state.value();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void put(StateKey key, byte[] value) {
    if (written != null) {
      written.put(key.hashCode());
    }
    backend.setCurrentKey(key);
    try {
      state.update(value);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void remove(StateKey key) {
    backend.setCurrentKey(key);
    state.clear();
  }

  @Override
  public List<StateKey> keys() {
    try (Stream<StateKey> keys = backend.getKeys(name, VoidNamespace.INSTANCE)) {
      return keys.toList();
    }
  }
}
