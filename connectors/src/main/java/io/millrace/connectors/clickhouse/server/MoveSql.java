package io.millrace.connectors.clickhouse.server;

import static io.millrace.connectors.clickhouse.server.ClickHouseSql.list;
import static io.millrace.connectors.clickhouse.server.ClickHouseSql.name;
import static io.millrace.connectors.clickhouse.server.ClickHouseSql.text;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.millrace.connectors.row.Element;
import io.millrace.connectors.row.PathColumn;
import io.millrace.connectors.row.TableDefinition;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.Function;

/**
 * The part of {@link ClickHouseSql} that moves rows. A row is copied before it is buried, so a
 * statement that is cut short and run again finds the row still at its old path.
 */
final class MoveSql {
  private static final String COPY = "[0]";
  private static final String BURY = "[1]";
  private static final String COPY_THEN_BURY = "[0, 1]";

  private final String target;
  private final TableDefinition table;
  private final PathColumn path;
  private final Element.Moves moves;
  private final long floor;
  private final String owners;

  MoveSql(String target, TableDefinition table, Element.Moves moves, long floor) {
    this.target = target;
    this.table = table;
    this.path = requireNonNull(table.layout().path());
    this.moves = moves;
    this.floor = floor;
    this.owners = list(moves.moves(), move -> Long.toString(move.owner()));
  }

  List<String> statements() {
    if (ownerColumns().isEmpty()) {
      return List.of();
    }
    if (table.readByPartitionKey().contains(path.name())) {
      return List.of(insert(COPY), insert(BURY));
    }
    return List.of(insert(table.readBySortKey().contains(path.name()) ? COPY_THEN_BURY : COPY));
  }

  private String insert(String steps) {
    return "INSERT INTO %1$s SELECT * REPLACE (if(_millrace_bury = 1, %2$s, %3$s) AS %2$s, %4$s - _millrace_bury AS _version, _millrace_bury AS _deleted) FROM (%5$s) ARRAY JOIN %6$s AS _millrace_bury"
        .formatted(
            target,
            name(path.name()),
            pathByOwner(Element.Move::to),
            moves.version(),
            rowsToMove(),
            steps);
  }

  private String rowsToMove() {
    return "SELECT * FROM %s FINAL WHERE %s AND %s = %s AND _version >= %s AND _version < %s AND _deleted = 0"
        .formatted(
            target,
            byIndex(),
            name(path.name()),
            pathByOwner(Element.Move::from),
            floor,
            moves.version() - 1);
  }

  /** A condition that lets ClickHouse skip most of the table. */
  private String byIndex() {
    if (ClickHouseSql.isSortedByPath(table)) {
      return "%s IN (%s)"
          .formatted(name(path.name()), list(moves.moves(), move -> text(move.from())));
    }

    return "(%1$s) IN (SELECT %1$s FROM %2$s WHERE %3$s)"
        .formatted(
            list(table.rowKey(), ClickHouseSql::name),
            target,
            ownerColumns().stream()
                .map(column -> name(column) + " IN (" + owners + ")")
                .collect(joining(" OR ")));
  }

  private List<String> ownerColumns() {
    return path.owners().stream()
        .filter(owner -> owner.ids().equals(moves.ids()))
        .map(PathColumn.Owner::column)
        .toList();
  }

  /** A path of the move of the row's owner, or '' if that owner does not move. */
  private String pathByOwner(Function<Element.Move, String> which) {
    StringJoiner owner = new StringJoiner(", ", "multiIf(", ", toInt64(0))");
    for (PathColumn.Owner each : path.owners()) {
      String id = "toInt64(ifNull(" + name(each.column()) + ", 0))";
      owner.add(id + " != 0").add(each.ids().equals(moves.ids()) ? id : "toInt64(0)");
    }
    return "transform(%s, CAST([%s], 'Array(Int64)'), [%s], '')"
        .formatted(owner, owners, list(moves.moves(), move -> text(which.apply(move))));
  }
}
