package io.millrace.connectors.clickhouse.commit;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.millrace.connectors.clickhouse.server.LedgerRow;
import io.millrace.connectors.row.Element;
import io.millrace.connectors.row.ElementSerializer;
import io.millrace.connectors.row.Refusal;
import io.millrace.connectors.row.Table;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.apache.flink.core.memory.DataInputView;
import org.apache.flink.core.memory.DataOutputView;

/** The format of the committer's state. Each log begins with the number of its format. */
public final class TableLogs {
  private static final int FORMAT = 1;
  private static final ElementSerializer ELEMENTS = new ElementSerializer();

  private static final ObjectMapper JSON = new ObjectMapper();

  private TableLogs() {}

  public static void write(List<TableLog.Snapshot> logs, DataOutputView out) throws IOException {
    out.writeInt(logs.size());
    for (TableLog.Snapshot log : logs) {
      write(log, out);
    }
  }

  public static List<TableLog.Snapshot> read(DataInputView in) throws IOException {
    List<TableLog.Snapshot> logs = new ArrayList<>();
    for (int left = in.readInt(); left > 0; left--) {
      logs.add(readLog(in));
    }
    return logs;
  }

  private static void write(TableLog.Snapshot log, DataOutputView out) throws IOException {
    out.writeByte(FORMAT);
    out.writeUTF(log.name());
    Table table = log.table();
    out.writeBoolean(table != null);
    if (table != null) {
      table.write(out);
    }
    byte[] committed = JSON.writeValueAsBytes(log.committed());
    out.writeInt(committed.length);
    out.write(committed);
    out.writeInt(log.held().size());
    for (Batch batch : log.held()) {
      write(batch.id(), out);
      out.writeLong(batch.epoch());
      out.writeInt(batch.elements().size());
      for (Element element : batch.elements()) {
        ELEMENTS.serialize(element, out);
      }
    }
  }

  private static TableLog.Snapshot readLog(DataInputView in) throws IOException {
    int format = in.readByte();
    if (format != FORMAT) {
      throw Refusal.newerState("committer", format);
    }
    String name = in.readUTF();
    Table table = in.readBoolean() ? Table.read(in) : null;
    byte[] committed = new byte[in.readInt()];
    in.readFully(committed);
    List<Batch> held = new ArrayList<>();
    for (int batches = in.readInt(); batches > 0; batches--) {
      Batch batch = new Batch(readId(in), in.readLong(), new ArrayList<>());
      for (int elements = in.readInt(); elements > 0; elements--) {
        batch.elements().add(ELEMENTS.deserialize(in));
      }
      held.add(batch);
    }
    return new TableLog.Snapshot(name, table, JSON.readValue(committed, LedgerRow.class), held);
  }

  private static void write(UUID id, DataOutputView out) throws IOException {
    out.writeLong(id.getMostSignificantBits());
    out.writeLong(id.getLeastSignificantBits());
  }

  private static UUID readId(DataInputView in) throws IOException {
    return new UUID(in.readLong(), in.readLong());
  }
}
