package io.millrace.job.state;

import io.millrace.connectors.row.Element;
import io.millrace.connectors.row.ElementSerializer;
import io.millrace.connectors.row.ImmutableSerializer;
import io.millrace.connectors.row.SerializedType;
import java.io.IOException;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeutils.SimpleTypeSerializerSnapshot;
import org.apache.flink.api.common.typeutils.TypeSerializerSnapshot;
import org.apache.flink.core.memory.DataInputView;
import org.apache.flink.core.memory.DataOutputView;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.KeyedStream;

/**
 * An element on its way to one subtask of a keyed operator. Flink routes by the address, and all
 * the element's own keys belong to the same subtask.
 */
public record Addressed(StateKey address, Element element) {
  public static final TypeInformation<Addressed> TYPE =
      new SerializedType<>(Addressed.class, new Serializer());

  public static KeyedStream<Addressed, StateKey> keyed(DataStream<Addressed> stream) {
    return stream.keyBy(Addressed::address, StateKey.TYPE);
  }

  /** For the network only. */
  public static final class Serializer extends ImmutableSerializer<Addressed> {
    private static final long serialVersionUID = 1L;
    private static final ElementSerializer ELEMENTS = new ElementSerializer();

    @Override
    public void serialize(Addressed addressed, DataOutputView out) throws IOException {
      out.writeInt((int) addressed.address.page());
      ELEMENTS.serialize(addressed.element, out);
    }

    @Override
    public Addressed deserialize(DataInputView in) throws IOException {
      return new Addressed(new StateKey(0, in.readInt()), ELEMENTS.deserialize(in));
    }

    @Override
    public TypeSerializerSnapshot<Addressed> snapshotConfiguration() {
      return new Snapshot();
    }
  }

  /** Flink asks every serializer for one. */
  public static final class Snapshot extends SimpleTypeSerializerSnapshot<Addressed> {
    public Snapshot() {
      super(Serializer::new);
    }
  }
}
