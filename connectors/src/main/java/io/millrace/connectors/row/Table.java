package io.millrace.connectors.row;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.hash.Hashing;
import io.millrace.connectors.row.type.ColumnType;
import io.millrace.connectors.row.type.ColumnTypes;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.flink.core.memory.DataInputView;
import org.apache.flink.core.memory.DataOutputView;
import org.jspecify.annotations.Nullable;

/**
 * A table's definition, made ready for work on rows. There is one instance for each definition.
 *
 * <p>A row holds its key first, then its placement, then its owners, then the columns that decide
 * which row wins, then the rest, so that a stage reads only a prefix, and a tombstone is a prefix.
 */
public final class Table {
  private static final ObjectMapper JSON =
      new ObjectMapper().setDefaultPropertyInclusion(JsonInclude.Include.NON_NULL);
  private static final Map<Long, Table> BY_FINGERPRINT = new ConcurrentHashMap<>();

  private final TableDefinition definition;
  private final byte[] encoded;
  private final long fingerprint;
  private final long id;
  private final List<Column> rowColumns;
  private final ColumnType[] types;
  private final int keyCount;
  private final int placedCount;
  private final boolean hasPlacement;

  private Table(TableDefinition definition, byte[] encoded) {
    this.definition = definition;
    this.encoded = encoded;
    this.fingerprint = hash(encoded);
    this.id = idOf(definition.name());
    Set<String> order = new LinkedHashSet<>(definition.key());
    keyCount = order.size();
    order.addAll(definition.placement());
    placedCount = order.size();
    hasPlacement =
        !definition.key().containsAll(definition.readBySortKey())
            || !definition.key().containsAll(definition.readByPartitionKey());
    PathColumn path = definition.layout().path();
    if (path != null) {
      path.owners().forEach(owner -> order.add(owner.column()));
    }
    order.addAll(definition.layout().ruleOrPlain().decidingColumns());
    Map<String, Column> byName = new LinkedHashMap<>();
    definition.columns().forEach(column -> byName.put(column.name(), column));
    order.addAll(byName.keySet());
    rowColumns = order.stream().map(name -> requireNonNull(byName.get(name), name)).toList();
    types =
        rowColumns.stream()
            .map(column -> ColumnTypes.parse(column.type()))
            .toArray(ColumnType[]::new);
  }

  public static Table of(TableDefinition definition) {
    try {
      byte[] encoded = JSON.writeValueAsBytes(definition);
      return BY_FINGERPRINT.computeIfAbsent(
          hash(encoded), unused -> new Table(definition, encoded));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public void write(DataOutputView out) throws IOException {
    out.writeLong(fingerprint);
    out.writeInt(encoded.length);
    out.write(encoded);
  }

  public static Table read(DataInputView in) throws IOException {
    Table known = BY_FINGERPRINT.get(in.readLong());
    int length = in.readInt();
    if (known != null) {
      in.skipBytesToRead(length);
      return known;
    }
    byte[] encoded = new byte[length];
    in.readFully(encoded);
    return of(JSON.readValue(encoded, TableDefinition.class));
  }

  /** A hash that is the same on every machine and in every release, since state holds it. */
  public static long hash(byte[] bytes) {
    return Hashing.farmHashFingerprint64().hashBytes(bytes).asLong();
  }

  /** What stands for a table's name in the keys of state. */
  public static long idOf(String name) {
    return hash(name.getBytes(UTF_8));
  }

  public TableDefinition definition() {
    return definition;
  }

  public String name() {
    return definition.name();
  }

  public long id() {
    return id;
  }

  public long fingerprint() {
    return fingerprint;
  }

  public Mode mode() {
    return definition.layout().mode();
  }

  public @Nullable PathColumn path() {
    return definition.layout().path();
  }

  public Rule rule() {
    return definition.layout().ruleOrPlain();
  }

  /** The columns in the order of a row. The path join puts the path in front of them. */
  public List<Column> rowColumns() {
    return rowColumns;
  }

  public int indexOf(String column) {
    return rowColumns.stream().map(Column::name).toList().indexOf(column);
  }

  public ColumnType type(int column) {
    return types[column];
  }

  public int keyCount() {
    return keyCount;
  }

  /** The number of key and placement columns. */
  public int placedCount() {
    return placedCount;
  }

  /** Whether two rows of one key can differ in their sort keys or partitions. */
  public boolean hasPlacement() {
    return hasPlacement;
  }

  /** Skips the columns {@code first} up to {@code end}, of which the first begins at {@code at}. */
  public int skip(byte[] row, int at, int first, int end) {
    int next = at;
    for (int column = first; column < end; column++) {
      next = types[column].skip(row, next);
    }
    return next;
  }

  @Override
  public String toString() {
    return name();
  }
}
