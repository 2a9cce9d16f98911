package io.millrace.job.verify;

import static java.util.Objects.requireNonNull;

import java.io.Serializable;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Stands in the job graph for an object of this JVM, in which the cluster runs too. So passwords
 * and the keys of masks are never serialized.
 */
final class Handle<T> implements Serializable, AutoCloseable {
  private static final long serialVersionUID = 1L;
  private static final Map<UUID, Object> OBJECTS = new ConcurrentHashMap<>();

  private final UUID id = UUID.randomUUID();

  Handle(T object) {
    OBJECTS.put(id, object);
  }

  @SuppressWarnings("unchecked") // The constructor put a T there.
  T get() {
    return (T) requireNonNull(OBJECTS.get(id));
  }

  @Override
  public void close() {
    OBJECTS.remove(id);
  }
}
