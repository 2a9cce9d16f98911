package io.millrace.job.graph;

import io.millrace.connectors.postgres.feed.Feed;
import io.millrace.connectors.row.PathColumn;
import io.millrace.job.hierarchy.HierarchyTables;
import io.millrace.job.pipeline.Pipeline;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** All that a pipeline reads and writes: its own tables, and those that its hierarchies bring. */
public final class Feeds {
  private Feeds() {}

  /** What the PostgreSQL source reads. */
  public static List<Feed> of(Pipeline pipeline) {
    return Stream.concat(
            pipeline.hierarchies().stream().flatMap(each -> HierarchyTables.feeds(each).stream()),
            pipeline.feeds().stream())
        .toList();
  }

  /** The path of each table that has one. */
  static Map<String, PathColumn> paths(Pipeline pipeline) {
    Map<String, PathColumn> paths = new HashMap<>();
    for (Feed feed : pipeline.feeds()) {
      PathColumn path = feed.layout().path();
      if (path != null) {
        paths.put(feed.table(), path);
      }
    }
    return paths;
  }

  /** The names of the ClickHouse tables that PostgreSQL fills. */
  public static List<String> postgresTables(Pipeline pipeline) {
    Stream<String> pathsTables =
        pipeline.hierarchies().stream()
            .flatMap(
                each ->
                    Stream.concat(
                        Stream.ofNullable(each.pathsTable()),
                        each.links().stream()
                            .flatMap(link -> Stream.ofNullable(link.pathsTable()))));
    return Stream.concat(pipeline.feeds().stream().map(Feed::table), pathsTables).toList();
  }
}
