package io.millrace.connectors.postgres.feed;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * What a table's rows were made from, in enough detail to tell which changes need a load. It is
 * stored in state, as JSON.
 *
 * @param basis a hash of all that cannot change without a load
 * @param partitions the oid of the newest partition, under a hash of the files up to it
 * @param lastColumn the highest number that a column of the source has had
 * @param retired names that ClickHouse still has columns for, and that nothing fills any more
 * @param labels as the source table has them
 */
public record Shape(
    long basis,
    long partitions,
    int lastColumn,
    List<Part> parts,
    Set<String> retired,
    Map<Long, Long> labels) {
  private static final ObjectMapper JSON = new ObjectMapper();

  /** A column of the table, and a hash of where its values come from, less any name. */
  public record Part(String name, long origin) {}

  /** This shape as the successor of another, whose columns stay behind in ClickHouse. */
  public Shape after(@Nullable Shape earlier) {
    if (earlier == null) {
      return this;
    }
    Set<String> unfilled = new TreeSet<>(earlier.names());
    parts.forEach(part -> unfilled.remove(part.name()));
    return new Shape(
        basis,
        partitions,
        basis == earlier.basis ? Math.max(lastColumn, earlier.lastColumn) : lastColumn,
        parts,
        unfilled,
        labels);
  }

  /** The name of every column that ClickHouse has for it. */
  Set<String> names() {
    Set<String> names = new HashSet<>(retired);
    parts.forEach(part -> names.add(part.name()));
    return names;
  }

  public String toJson() {
    try {
      return JSON.writeValueAsString(this);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static Shape ofJson(String json) {
    try {
      return JSON.readValue(json, Shape.class);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
