package io.millrace.connectors.postgres;

import io.millrace.connectors.postgres.load.LoadBook;
import io.millrace.connectors.row.Refusal;
import java.io.IOException;
import java.util.List;
import org.apache.flink.cdc.connectors.base.source.assigner.state.PendingSplitsState;
import org.apache.flink.cdc.connectors.base.source.meta.split.SourceSplitBase;
import org.apache.flink.core.io.SimpleVersionedSerialization;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.core.memory.DataInputDeserializer;
import org.apache.flink.core.memory.DataOutputSerializer;

/** The enumerator's checkpoint: its book of loads, and the splits that no reader holds. */
final class EnumeratorState extends PendingSplitsState {
  final LoadBook book;
  final List<SourceSplitBase> unassigned;

  EnumeratorState(LoadBook book, List<SourceSplitBase> unassigned) {
    this.book = book;
    this.unassigned = unassigned;
  }

  /** Flink calls this on the enumerator's own thread, so the book needs no copy. */
  record Serializer(SimpleVersionedSerializer<SourceSplitBase> splits)
      implements SimpleVersionedSerializer<PendingSplitsState> {
    @Override
    public int getVersion() {
      return 1;
    }

    @Override
    public byte[] serialize(PendingSplitsState pending) throws IOException {
      EnumeratorState state = (EnumeratorState) pending;
      DataOutputSerializer out = new DataOutputSerializer(256);
      state.book.write(out);
      SimpleVersionedSerialization.writeVersionAndSerializeList(splits, state.unassigned, out);
      return out.getCopyOfBuffer();
    }

    @Override
    public PendingSplitsState deserialize(int version, byte[] bytes) throws IOException {
      if (version != getVersion()) {
        throw Refusal.newerState("enumerator", version);
      }
      DataInputDeserializer in = new DataInputDeserializer(bytes);
      return new EnumeratorState(
          LoadBook.read(in),
          SimpleVersionedSerialization.readVersionAndDeserializeList(splits, in));
    }
  }
}
