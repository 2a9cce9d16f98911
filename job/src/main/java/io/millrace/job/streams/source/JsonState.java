package io.millrace.job.streams.source;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.millrace.connectors.row.Refusal;
import java.io.IOException;
import org.apache.flink.core.io.SimpleVersionedSerializer;

/** Writes a record of state as JSON. */
final class JsonState<T> implements SimpleVersionedSerializer<T> {
  private static final int VERSION = 1;
  private static final ObjectMapper JSON = new ObjectMapper();

  private final Class<T> type;

  JsonState(Class<T> type) {
    this.type = type;
  }

  @Override
  public int getVersion() {
    return VERSION;
  }

  @Override
  public byte[] serialize(T state) throws IOException {
    return JSON.writeValueAsBytes(state);
  }

  @Override
  public T deserialize(int version, byte[] bytes) throws IOException {
    if (version > VERSION) {
      throw Refusal.newerState("streams", version);
    }
    return JSON.readValue(bytes, type);
  }
}
