package io.millrace.connectors.row;

import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.jspecify.annotations.Nullable;

/** Anything that flows between Millrace's operators. */
public sealed interface Element
    permits Rows,
        Element.Floor,
        Element.Alter,
        Element.Sweep,
        Element.Mark,
        Element.Clock,
        Element.Moves,
        Element.Block {
  TypeInformation<Element> TYPE = new SerializedType<>(Element.class, new ElementSerializer());

  String tableName();

  /** A load begins: the table's rows below this version are its old generation. */
  record Floor(Table table, long version) implements Element {
    @Override
    public String tableName() {
      return table.name();
    }
  }

  /** A table has a new definition, and its stored rows stay. */
  record Alter(Table table, List<Initial> initials) implements Element {
    @Override
    public String tableName() {
      return table.name();
    }
  }

  /**
   * What the stored rows hold in a new column: another column's value, a constant, or else NULL.
   */
  record Initial(String column, @Nullable String copyOf, @Nullable String constant) {}

  /** A load has ended: what still lives below the floor is gone from the source. */
  record Sweep(Table table, long floor) implements Element {
    @Override
    public String tableName() {
      return table.name();
    }
  }

  /** The table has been sent all that its source held up to these positions. */
  record Mark(String tableName, Map<String, Long> positions) implements Element {}

  /**
   * How far one of a source's {@code partitions} has got in the time column of a table with a ttl.
   * It goes no further than the stage that forgets keys.
   */
  record Clock(Table table, String partition, int partitions, long millis) implements Element {
    /** The partition may yet give records of any time. */
    public static final long UNKNOWN = Long.MIN_VALUE;

    /** The partition is not expected to give records. */
    public static final long IDLE = Long.MAX_VALUE;

    @Override
    public String tableName() {
      return table.name();
    }
  }

  /** The owners among one hierarchy table's {@code ids} whose paths changed in one epoch. */
  record Moves(String tableName, String ids, long version, List<Move> moves) implements Element {}

  /** One owner's rows stand at one path, and belong at another. */
  record Move(long owner, String from, String to) {}

  /** Rows in ClickHouse's Native format, compressed, with the bounds of their versions. */
  record Block(Table table, int rows, long lowest, long highest, byte[] data) implements Element {
    @Override
    public String tableName() {
      return table.name();
    }
  }
}
