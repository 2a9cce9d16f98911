package io.millrace.connectors.postgres.feed;

import static java.util.stream.Collectors.joining;

import io.millrace.connectors.postgres.catalog.TableName;
import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Mirrors every table of a schema whose name matches a pattern, also those that come later.
 *
 * @param name the ClickHouse tables' names, with one {@code *} for the source table's
 * @param source a schema, and a pattern in which {@code *} stands for anything
 * @param except patterns of names to leave out
 */
public record Wildcard(String name, TableName source, List<String> except) implements Serializable {
  Optional<Feed> feedFor(TableName table) {
    boolean matches =
        table.schema().equals(source.schema())
            && matches(source.name(), table.name())
            && except.stream().noneMatch(pattern -> matches(pattern, table.name()));
    return matches
        ? Optional.of(Feed.mirror(name.replace("*", table.name()), table))
        : Optional.empty();
  }

  /** The source that would give a ClickHouse table its name. */
  Optional<TableName> sourceOf(String table) {
    Matcher parts = regex(name).matcher(table);
    return parts.matches()
        ? Optional.of(new TableName(source.schema(), parts.group(1)))
        : Optional.empty();
  }

  private static boolean matches(String pattern, String text) {
    return regex(pattern).matcher(text).matches();
  }

  private static Pattern regex(String pattern) {
    return Pattern.compile(
        Arrays.stream(pattern.split("\\*+", -1)).map(Pattern::quote).collect(joining("(.*)")),
        Pattern.DOTALL);
  }
}
