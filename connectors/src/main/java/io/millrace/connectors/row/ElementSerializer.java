package io.millrace.connectors.row;

import io.millrace.connectors.row.Element.Block;
import io.millrace.connectors.row.Element.Floor;
import io.millrace.connectors.row.Element.Mark;
import io.millrace.connectors.row.Element.Move;
import io.millrace.connectors.row.Element.Moves;
import io.millrace.connectors.row.Element.Sweep;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.typeutils.SimpleTypeSerializerSnapshot;
import org.apache.flink.api.common.typeutils.TypeSerializerSnapshot;
import org.apache.flink.core.memory.DataInputView;
import org.apache.flink.core.memory.DataOutputView;
import org.apache.flink.types.StringValue;

/**
 * Writes elements for the network and for the committer's state. An element begins with a tag. A
 * tag's format never changes: a new format takes a new tag.
 */
public final class ElementSerializer extends ImmutableSerializer<Element> {
  private static final long serialVersionUID = 1L;
  private static final int ROWS = 1;
  private static final int FLOOR = 2;
  private static final int SWEEP = 3;
  private static final int MARK = 4;
  private static final int MOVES = 5;
  private static final int BLOCK = 6;
  private static final int CLOCK = 7;
  private static final int ALTER = 8;

  @Override
  public void serialize(Element element, DataOutputView out) throws IOException {
    if (element instanceof Rows rows) {
      begin(ROWS, rows.table(), out);
      writeBytes(rows.data(), out);
      out.writeInt(rows.count());
      out.writeLong(rows.sweptFloor());
    } else if (element instanceof Block block) {
      begin(BLOCK, block.table(), out);
      out.writeInt(block.rows());
      out.writeLong(block.lowest());
      out.writeLong(block.highest());
      writeBytes(block.data(), out);
    } else if (element instanceof Floor floor) {
      begin(FLOOR, floor.table(), out);
      out.writeLong(floor.version());
    } else if (element instanceof Sweep sweep) {
      begin(SWEEP, sweep.table(), out);
      out.writeLong(sweep.floor());
    } else if (element instanceof Element.Clock clock) {
      begin(CLOCK, clock.table(), out);
      out.writeUTF(clock.partition());
      out.writeInt(clock.partitions());
      out.writeLong(clock.millis());
    } else if (element instanceof Element.Alter alter) {
      begin(ALTER, alter.table(), out);
      writeInitials(alter.initials(), out);
    } else if (element instanceof Mark mark) {
      out.writeByte(MARK);
      writeMark(mark, out);
    } else {
      out.writeByte(MOVES);
      writeMoves((Moves) element, out);
    }
  }

  @Override
  public Element deserialize(DataInputView in) throws IOException {
    int tag = in.readByte();
    return switch (tag) {
      case ROWS -> new Rows(Table.read(in), readBytes(in), in.readInt(), in.readLong());
      case BLOCK ->
          new Block(Table.read(in), in.readInt(), in.readLong(), in.readLong(), readBytes(in));
      case FLOOR -> new Floor(Table.read(in), in.readLong());
      case SWEEP -> new Sweep(Table.read(in), in.readLong());
      case CLOCK -> new Element.Clock(Table.read(in), in.readUTF(), in.readInt(), in.readLong());
      case MARK -> readMark(in);
      case ALTER -> new Element.Alter(Table.read(in), readInitials(in));
      case MOVES -> readMoves(in);
      default -> throw Refusal.newerState("element", tag);
    };
  }

  private static void begin(int tag, Table table, DataOutputView out) throws IOException {
    out.writeByte(tag);
    table.write(out);
  }

  private static void writeInitials(List<Element.Initial> initials, DataOutputView out)
      throws IOException {
    out.writeInt(initials.size());
    for (Element.Initial initial : initials) {
      out.writeUTF(initial.column());
      StringValue.writeString(initial.copyOf(), out);
      StringValue.writeString(initial.constant(), out);
    }
  }

  private static List<Element.Initial> readInitials(DataInputView in) throws IOException {
    List<Element.Initial> initials = new ArrayList<>();
    for (int left = in.readInt(); left > 0; left--) {
      initials.add(
          new Element.Initial(
              in.readUTF(), StringValue.readString(in), StringValue.readString(in)));
    }
    return initials;
  }

  private static void writeMark(Mark mark, DataOutputView out) throws IOException {
    out.writeUTF(mark.tableName());
    out.writeInt(mark.positions().size());
    for (Map.Entry<String, Long> position : mark.positions().entrySet()) {
      out.writeUTF(position.getKey());
      out.writeLong(position.getValue());
    }
  }

  private static Mark readMark(DataInputView in) throws IOException {
    String table = in.readUTF();
    Map<String, Long> positions = new HashMap<>();
    for (int left = in.readInt(); left > 0; left--) {
      positions.put(in.readUTF(), in.readLong());
    }
    return new Mark(table, positions);
  }

  private static void writeMoves(Moves moves, DataOutputView out) throws IOException {
    out.writeUTF(moves.tableName());
    out.writeUTF(moves.ids());
    out.writeLong(moves.version());
    out.writeInt(moves.moves().size());
    for (Move move : moves.moves()) {
      out.writeLong(move.owner());
      StringValue.writeString(move.from(), out);
      StringValue.writeString(move.to(), out);
    }
  }

  private static Moves readMoves(DataInputView in) throws IOException {
    String table = in.readUTF();
    String ids = in.readUTF();
    long version = in.readLong();
    List<Move> moves = new ArrayList<>();
    for (int left = in.readInt(); left > 0; left--) {
      moves.add(new Move(in.readLong(), StringValue.readString(in), StringValue.readString(in)));
    }
    return new Moves(table, ids, version, moves);
  }

  @Override
  public TypeSerializerSnapshot<Element> snapshotConfiguration() {
    return new Snapshot();
  }

  /** Named in savepoints. */
  public static final class Snapshot extends SimpleTypeSerializerSnapshot<Element> {
    public Snapshot() {
      super(ElementSerializer::new);
    }
  }
}
