package io.millrace.connectors.row.type;

import static java.util.Objects.requireNonNull;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Map(K, V), which ClickHouse lays out as Array(Tuple(K, V)). NULL is stored empty. */
public final class MapType extends ColumnType {
  private final ColumnType key;
  private final ColumnType value;
  private final ArrayType entries;

  MapType(ColumnType key, ColumnType value) {
    super("Map(" + key.name() + ", " + value.name() + ")");
    if (key instanceof NullableType) {
      throw new IllegalArgumentException("the key of a Map cannot be Nullable");
    }
    this.key = key;
    this.value = value;
    this.entries = new ArrayType(new TupleType(List.of(), List.of(key, value)));
  }

  public ColumnType key() {
    return key;
  }

  public ColumnType value() {
    return value;
  }

  @Override
  public int skip(byte[] row, int at) {
    return entries.skip(row, at);
  }

  @Override
  public Object read(byte[] row, int at) {
    Map<@Nullable Object, @Nullable Object> values = new LinkedHashMap<>();
    for (Object entry : entries.read(row, at)) {
      List<?> pair = (List<?>) requireNonNull(entry);
      values.putIfAbsent(pair.get(0), pair.get(1));
    }
    return values;
  }

  @Override
  public void writeNull(Bytes out) {
    entries.writeNull(out);
  }

  @Override
  void writeMap(Bytes out, Map<?, ?> values) {
    out.putVarint(values.size());
    for (Map.Entry<?, ?> entry : values.entrySet()) {
      key.write(out, entry.getKey());
      value.write(out, entry.getValue());
    }
  }

  @Override
  public ColumnVector newVector() {
    return entries.newVector();
  }
}
