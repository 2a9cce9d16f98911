package io.millrace.connectors.postgres.catalog;

import io.millrace.connectors.row.type.Names;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A PostgreSQL table as the catalog has it at one moment.
 *
 * @param key the columns by which the WAL names a row; empty if there are none
 * @param files changes when rows may change with nothing in the WAL: on a rewrite, and when the
 *     table leaves a publication and returns
 * @param partitions its leaves, in the order of their oids, which is that of their creation
 * @param identifiedByAll whether PostgreSQL counts every column, generated ones too, as naming a
 *     row
 * @param labels for each value of the enums that it uses, by oid, a hash of its label
 */
public record SourceTable(
    TableName name,
    int oid,
    Kind kind,
    List<SourceColumn> columns,
    List<String> key,
    String files,
    List<Partition> partitions,
    boolean identifiedByAll,
    Map<Long, Long> labels) {

  /** What sort of relation a name stands for. */
  public enum Kind {
    PLAIN,
    PARTITIONED,
    /** Unlogged, foreign, a view, or with such a partition: its changes are not in the WAL. */
    NOT_LOGGED
  }

  /** A partition, and its file, which a rewrite or a truncation replaces. */
  public record Partition(long oid, long file) {}

  SourceTable with(List<SourceColumn> all, Map<Long, Long> allLabels) {
    return new SourceTable(
        name, oid, kind, all, key, files, partitions, identifiedByAll, allLabels);
  }

  public List<String> columnNames() {
    return columns.stream().map(SourceColumn::name).toList();
  }

  /** Why its changes cannot be followed, with the remedy, if they cannot. */
  public Optional<String> flaw() {
    if (kind == Kind.NOT_LOGGED) {
      return Optional.of(
          name
              + " is a view, or is unlogged or foreign, so its changes are not in the WAL. Name an ordinary table.");
    }
    if (key.isEmpty()) {
      return Optional.of(
          "%s has no key by which the WAL names its rows. Add a primary key that is not deferrable, or with a unique index on NOT NULL columns run, for it and any partition: ALTER TABLE %s REPLICA IDENTITY USING INDEX <index>;"
              .formatted(name, PostgresSql.quote(name)));
    }
    // PostgreSQL does not send such a column, and once it is published refuses the table's updates.
    return columns.stream()
        .filter(column -> column.generated() && (identifiedByAll || key.contains(column.name())))
        .findFirst()
        .map(column ->
            "the generated column \"%s\" is part of the replica identity of %s, and the WAL would not hold it. Give the table an identity without it: REPLICA IDENTITY DEFAULT in place of FULL, or USING INDEX."
                .formatted(column.name(), name));
  }

  /** Words the mistake of naming a column that it does not have. */
  public String noSuchColumn(String column) {
    return "%s has no column \"%s\". %s"
        .formatted(name, column, Names.suggest(column, columnNames()));
  }

  public @Nullable SourceColumn column(String column) {
    return columns.stream().filter(each -> each.name().equals(column)).findAny().orElse(null);
  }
}
