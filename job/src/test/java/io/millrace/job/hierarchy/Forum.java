package io.millrace.job.hierarchy;

import io.millrace.connectors.postgres.catalog.TableName;
import io.millrace.connectors.row.Column;
import io.millrace.connectors.row.Layout;
import io.millrace.connectors.row.Mode;
import io.millrace.connectors.row.PathColumn;
import io.millrace.connectors.row.Table;
import io.millrace.connectors.row.TableDefinition;
import java.util.List;
import java.util.stream.Stream;

/** Boards in boards, threads on boards, and posts in either. */
final class Forum {
  static final Hierarchy.Link THREAD_LINK =
      new Hierarchy.Link("threads", TableName.parse("threads"), "board", "thread_paths");
  static final Hierarchy HIERARCHY =
      new Hierarchy(
          "boards",
          TableName.parse("boards"),
          null,
          "parent",
          null,
          "board_paths",
          List.of(THREAD_LINK));

  /** An id and a parent. */
  static final Table BOARDS = feed(HIERARCHY.nodeIds(), "Nullable(Int64)");

  /** An id and a board. */
  static final Table THREADS = feed(HIERARCHY.linkIds(THREAD_LINK), "Nullable(Int64)");

  static final PathColumn PATH =
      new PathColumn(
          "path",
          List.of(
              new PathColumn.Owner("thread", THREADS.name()),
              new PathColumn.Owner("board", BOARDS.name())));

  /** An id, a thread and a board. */
  static final Table POSTS =
      Table.of(
          new TableDefinition(
              "posts",
              List.of(
                  new Column("id", "Int64"),
                  new Column("thread", "Nullable(Int32)"),
                  new Column("board", "Int64")),
              List.of("id"),
              new Layout(Mode.MIRROR, List.of(), null, PATH)));

  private Forum() {}

  /** A hierarchy table with an id, and then columns of these types. */
  static Table feed(String name, String... types) {
    List<Column> columns =
        Stream.concat(
                Stream.of(new Column("id", "Int64")),
                Stream.of(types).map(type -> new Column("a " + type, type)))
            .toList();
    return Table.of(new TableDefinition(name, columns, List.of("id"), Layout.of(Mode.HIERARCHY)));
  }
}
