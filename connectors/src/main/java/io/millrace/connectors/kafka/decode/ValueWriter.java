package io.millrace.connectors.kafka.decode;

import static java.util.Objects.requireNonNull;

import io.millrace.connectors.kafka.tape.Field;
import io.millrace.connectors.kafka.tape.Tape;
import io.millrace.connectors.row.type.ArrayType;
import io.millrace.connectors.row.type.BadValue;
import io.millrace.connectors.row.type.Bytes;
import io.millrace.connectors.row.type.ColumnType;
import io.millrace.connectors.row.type.MapType;
import io.millrace.connectors.row.type.NullableType;
import io.millrace.connectors.row.type.TupleType;
import java.util.List;
import java.util.function.Function;

/** Writes a token as a value of one type. A tree of these mirrors a nested type. */
abstract class ValueWriter {
  /** The type, less {@code Nullable}. */
  final ColumnType type;

  private final ColumnType declared;
  private final boolean nullable;

  ValueWriter(ColumnType declared) {
    this.declared = declared;
    this.type = declared.notNull();
    this.nullable = declared instanceof NullableType;
  }

  /** Builds the tree for a type, with {@code leaves} for whatever has nothing inside it. */
  static ValueWriter of(ColumnType type, Function<ColumnType, ValueWriter> leaves) {
    if (type instanceof ArrayType array) {
      return new ArrayWriter(type, of(array.element(), leaves));
    } else if (type instanceof MapType map) {
      return new MapWriter(type, new ScalarWriter(map.key()), of(map.value(), leaves));
    } else if (type instanceof TupleType tuple) {
      return new TupleWriter(tuple, tuple.elements().stream().map(it -> of(it, leaves)).toList());
    }
    return leaves.apply(type);
  }

  final void write(Tape tape, int token, Bytes out) {
    int kind = tape.kind(token);
    if (kind == Tape.NULL) {
      declared.writeNull(out);
      return;
    }
    if (nullable) {
      out.putByte(0);
    }
    writePresent(tape, token, kind, out);
  }

  abstract void writePresent(Tape tape, int token, int kind, Bytes out);

  final BadValue misfit(Tape tape, int token) {
    return BadValue.of(requireNonNull(tape.toObject(token)), type);
  }

  private static final class ArrayWriter extends ValueWriter {
    private final ValueWriter elements;

    ArrayWriter(ColumnType type, ValueWriter elements) {
      super(type);
      this.elements = elements;
    }

    @Override
    void writePresent(Tape tape, int array, int kind, Bytes out) {
      if (kind != Tape.ARRAY) {
        throw misfit(tape, array);
      }
      out.putVarint(tape.number(array));
      for (int token = array + 1, end = tape.next(array); token < end; token = tape.next(token)) {
        elements.write(tape, token, out);
      }
    }
  }

  private static final class MapWriter extends ValueWriter {
    private final ValueWriter keys;
    private final ValueWriter values;

    MapWriter(ColumnType type, ValueWriter keys, ValueWriter values) {
      super(type);
      this.keys = keys;
      this.values = values;
    }

    @Override
    void writePresent(Tape tape, int object, int kind, Bytes out) {
      if (kind != Tape.OBJECT) {
        throw misfit(tape, object);
      }
      out.putVarint(tape.number(object));
      for (int name = object + 1, end = tape.next(object); name < end; name = tape.next(name + 1)) {
        keys.write(tape, name, out);
        values.write(tape, name + 1, out);
      }
    }
  }

  /** Takes an array of the right length, or an object if the elements have names. */
  private static final class TupleWriter extends ValueWriter {
    private final List<ValueWriter> elements;
    private final Field object = new Field();
    private final List<Field> members;

    TupleWriter(TupleType type, List<ValueWriter> elements) {
      super(type);
      this.elements = elements;
      this.members = type.names().stream().map(object::member).toList();
    }

    @Override
    void writePresent(Tape tape, int value, int kind, Bytes out) {
      if (kind == Tape.OBJECT && !members.isEmpty()) {
        object.bind(tape, value);
        for (int i = 0; i < elements.size(); i++) {
          elements.get(i).write(tape, members.get(i).token(), out);
        }
      } else if (kind == Tape.ARRAY && tape.number(value) == elements.size()) {
        for (int i = 0, token = value + 1; i < elements.size(); i++, token = tape.next(token)) {
          elements.get(i).write(tape, token, out);
        }
      } else {
        throw misfit(tape, value);
      }
    }
  }
}
