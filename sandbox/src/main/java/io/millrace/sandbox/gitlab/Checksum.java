package io.millrace.sandbox.gitlab;

import static java.util.stream.Collectors.joining;

import io.millrace.sandbox.servers.ClickHouseDatabase;
import io.millrace.sandbox.servers.PostgresDatabase;
import java.util.List;
import java.util.stream.Stream;

/**
 * A count of rows, and the sum of a hash of each, which both servers can work out for themselves.
 * It covers integers, text and times; a time is a column whose name ends in {@code _at}.
 */
public record Checksum(long rows, String sum) {
  public static final List<String> EVENT =
      List.of(
          "id",
          "project_id",
          "group_id",
          "personal_namespace_id",
          "author_id",
          "action",
          "target_type",
          "target_id",
          "created_at",
          "updated_at");
  public static final List<String> EVENT_WITH_PATH =
      Stream.concat(EVENT.stream(), Stream.of("path")).toList();
  public static final List<String> PATH = List.of("id", "path");

  /** Sums what follows FROM in a query: a table or a view, with any condition. */
  public static Checksum of(PostgresDatabase database, String from, List<String> columns) {
    String row = row(columns, "(extract(epoch from %s) * 1e6)::bigint", "coalesce(%s::text, '~')");
    String hash = "('x' || left(md5(" + row + "), 8))::bit(32)::bigint";
    return read(database.rows("select count(*), coalesce(sum(" + hash + "), 0) from " + from));
  }

  /** Sums what follows FROM in a query, such as {@code events final}. */
  public static Checksum of(ClickHouseDatabase database, String from, List<String> columns) {
    String row = row(columns, "toUnixTimestamp64Micro(%s)", "ifNull(toString(%s), '~')");
    String hash = "reinterpretAsUInt32(reverse(unhex(left(hex(MD5(" + row + ")), 8))))";
    return read(database.rows("select count(), sum(" + hash + ") from " + from));
  }

  private static String row(List<String> columns, String timeAsMicros, String asText) {
    return columns.stream()
        .map(column -> column.endsWith("_at") ? timeAsMicros.formatted(column) : column)
        .map(asText::formatted)
        .collect(joining(", '|', ", "concat(", ")"));
  }

  private static Checksum read(List<List<String>> result) {
    return new Checksum(Long.parseLong(result.get(0).get(0)), result.get(0).get(1));
  }

  @Override
  public String toString() {
    return "%,d rows with checksum %s".formatted(rows, sum);
  }
}
