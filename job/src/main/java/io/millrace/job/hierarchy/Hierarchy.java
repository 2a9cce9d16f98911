package io.millrace.job.hierarchy;

import io.millrace.connectors.postgres.catalog.TableName;
import java.io.Serializable;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A tree of nodes in one PostgreSQL table, and the tables that link into it. Exactly one of {@code
 * ancestors} and {@code parent} names a column.
 */
public record Hierarchy(
    String name,
    TableName source,
    @Nullable String ancestors,
    @Nullable String parent,
    @Nullable String prefix,
    @Nullable String pathsTable,
    List<Link> links)
    implements Serializable {

  /** A table whose rows each have the path of the node in their column {@code node}. */
  public record Link(String name, TableName source, String node, @Nullable String pathsTable)
      implements Serializable {}

  /** The name of the hierarchy table that carries the nodes. */
  public String nodeIds() {
    return "hierarchies/" + name;
  }

  /** The name of the hierarchy table that carries a link's rows. */
  public String linkIds(Link link) {
    return nodeIds() + "/links/" + link.name();
  }

  /** The names of all its hierarchy tables: the nodes, then the links. */
  public List<String> allIds() {
    return Stream.concat(Stream.of(nodeIds()), links.stream().map(this::linkIds)).toList();
  }
}
