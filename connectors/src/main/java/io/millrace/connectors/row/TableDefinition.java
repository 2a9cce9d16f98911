package io.millrace.connectors.row;

import io.millrace.connectors.row.type.ArrayType;
import io.millrace.connectors.row.type.ColumnTypes;
import io.millrace.connectors.row.type.IntegerType;
import io.millrace.connectors.row.type.Names;
import io.millrace.connectors.row.type.TimeType;
import java.io.Serializable;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * All that there is to know of a table. It is stored in state, as JSON.
 *
 * @param columns in the order of the ClickHouse table, less the path, version and deleted columns
 */
public record TableDefinition(String name, List<Column> columns, List<String> key, Layout layout)
    implements Serializable {
  private static final Pattern WORD =
      Pattern.compile("'(?:[^'\\\\]|\\\\.)*+'|`([^`]+)`|\"([^\"]+)\"|([\\p{L}_][\\p{L}\\p{N}_$]*)");

  /** What tells apart the rows of an append or dedup table with a path: their place in Kafka. */
  public static final List<Column> RECORD_COLUMNS =
      List.of(
          new Column("_topic", "LowCardinality(String)"),
          new Column("_partition", "Int32"),
          new Column("_offset", "Int64"));

  /** Whether ClickHouse replaces rows of one sort key, so that readers need {@code FINAL}. */
  public boolean replacing() {
    return layout.mode().replacesByKey() || layout.path() != null;
  }

  /** Whether the columns include {@link #RECORD_COLUMNS}. */
  public boolean needsRecordColumns() {
    return replacing() && !layout.mode().replacesByKey();
  }

  /** What the versions of one row share, in a replacing table. */
  public List<String> rowKey() {
    return needsRecordColumns() ? RECORD_COLUMNS.stream().map(Column::name).toList() : key;
  }

  /**
   * The sort key: as given, or else the path and then the key. An append table has its first time
   * column in place of a key, and may be sorted by nothing. The record columns come last.
   */
  public List<String> sortKey() {
    Set<String> sortKey = new LinkedHashSet<>(layout.orderBy());
    if (sortKey.isEmpty()) {
      PathColumn path = layout.path();
      if (path != null) {
        sortKey.add(path.name());
      }
      sortKey.addAll(layout.mode() == Mode.APPEND ? firstTimeColumn() : key);
    }
    if (needsRecordColumns()) {
      RECORD_COLUMNS.forEach(column -> sortKey.add(column.name()));
    }
    return List.copyOf(sortKey);
  }

  private List<String> firstTimeColumn() {
    return columns.stream()
        .filter(column -> ColumnTypes.parse(column.type()) instanceof TimeType)
        .map(Column::name)
        .limit(1)
        .toList();
  }

  /** The columns that the user sees: the table's own, then the path. */
  public List<Column> visibleColumns() {
    PathColumn path = layout.path();
    return path == null
        ? columns
        : Stream.concat(columns.stream(), Stream.of(new Column(path.name(), "String"))).toList();
  }

  public List<String> visibleNames() {
    return visibleColumns().stream().map(Column::name).toList();
  }

  public Set<String> readBySortKey() {
    Set<String> read = new LinkedHashSet<>();
    sortKey().forEach(expression -> read.addAll(readBy(expression)));
    return read;
  }

  public Set<String> readByPartitionKey() {
    String expression = layout.partitionBy();
    return expression == null ? Set.of() : readBy(expression);
  }

  /** The columns that an expression names. A function with a column's name only costs state. */
  private Set<String> readBy(String expression) {
    List<String> names = visibleNames();
    Set<String> read = new LinkedHashSet<>();
    if (names.contains(expression)) {
      read.add(expression);
      return read;
    }
    Matcher word = WORD.matcher(expression);
    while (word.find()) {
      IntStream.rangeClosed(1, 3).mapToObj(word::group).filter(Objects::nonNull).forEach(read::add);
    }
    read.retainAll(names);
    return read;
  }

  /** The columns beyond the key that decide where in ClickHouse a row stands. */
  public Set<String> placement() {
    Set<String> read = readBySortKey();
    read.addAll(readByPartitionKey());
    PathColumn path = layout.path();
    if (path != null && read.remove(path.name())) {
      path.owners().forEach(owner -> read.add(owner.column()));
    }
    key.forEach(read::remove);
    return read;
  }

  /** Returns this definition, unless its parts contradict each other. */
  public TableDefinition validated() {
    Set<String> taken = new HashSet<>(Set.of(Column.VERSION, Column.DELETED));
    for (String column : visibleNames()) {
      if (!taken.add(column)) {
        throw new BadSetting(
            name,
            "columns",
            "there would be two columns named \""
                + column
                + "\". Exclude the source's column and"
                + " add it under another name with `from`, or give the path another `column`.");
      }
    }
    checkDottedArrays();
    layout.storageOrPlain().check(this);
    RuleCheck.check(this);
    if (layout.mode().replacesByKey() && !sortKey().containsAll(key)) {
      Set<String> mended = new LinkedHashSet<>(sortKey());
      mended.addAll(key);
      throw new BadSetting(
          name,
          "order-by",
          "order-by %s does not contain the key %s. Rows with the same %s would replace each other. Use order-by: %s."
              .formatted(sortKey(), key, String.join(" and ", sortKey()), mended));
    }
    PathColumn path = layout.path();
    if (path != null) {
      path.owners().forEach(owner -> checkOwner(owner.column()));
    }
    return this;
  }

  /** ClickHouse takes {@code a.b} and {@code a.c} as one nested column, of arrays of one length. */
  private void checkDottedArrays() {
    Map<String, String> byPrefix = new HashMap<>();
    for (Column column : columns) {
      int dot = column.name().indexOf('.');
      String twin =
          dot > 0 && ColumnTypes.parse(column.type()) instanceof ArrayType
              ? byPrefix.put(column.name().substring(0, dot), column.name())
              : null;
      if (twin != null) {
        throw new BadSetting(
            name,
            "columns",
            "ClickHouse would force the arrays \"%s\" and \"%s\" to have one length. Store one under a name without a dot, with `from`."
                .formatted(twin, column.name()));
      }
    }
  }

  private void checkOwner(String owner) {
    for (Column column : columns) {
      if (column.name().equals(owner)) {
        if (ColumnTypes.parse(column.type()).notNull() instanceof IntegerType) {
          return;
        }
        throw new BadSetting(
            name,
            "path",
            "the owner column \"%s\" is %s, and ids are integers. Name an integer column."
                .formatted(owner, column.type()));
      }
    }
    throw new BadSetting(
        name,
        "path",
        "the owner column \"%s\" is not among the table's columns, and cannot be excluded. %s"
            .formatted(owner, Names.suggest(owner, visibleNames())));
  }
}
