package io.millrace.job.verify;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Lists;
import io.millrace.connectors.clickhouse.server.ClickHouseSql;
import io.millrace.connectors.row.Column;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** What verify asks of ClickHouse. The copy's row is always {@code t}. */
final class CopySql {
  /** A stale row can hide behind another partition's. A list of keys makes a long statement. */
  static final Map<String, String> SETTINGS =
      Map.of(
          "do_not_merge_across_partitions_select_final", "1",
          "output_format_decimal_trailing_zeros", "0",
          "async_insert", "0",
          "max_query_size", "100000000");

  private static final int KEYS_IN_A_QUERY = 10_000;
  private static final String VERSION = "t." + Column.VERSION;

  private final ClickHouseSql sql;

  CopySql(ClickHouseSql sql) {
    this.sql = sql;
  }

  static String columns(String database) {
    return "SELECT table, name, type FROM system.columns WHERE database = "
        + ClickHouseSql.text(database);
  }

  static String column(Field field) {
    return "t." + ClickHouseSql.name(field.name());
  }

  private static String columns(List<Field> fields) {
    return fields.stream().map(CopySql::column).collect(joining(", "));
  }

  private String live(Subject subject) {
    return "FROM %s AS t FINAL WHERE t._deleted = 0".formatted(sql.table(subject.name()));
  }

  /** Gives the subject's number, a bucket, and that bucket's count and checksum. */
  String sums(Subject subject, Checksum checksum, Instant now) {
    return "SELECT %s, _millrace_bucket, toInt64(count()), sum(%s) FROM (SELECT %s AS _millrace_bucket, %s AS _millrace_mix %s AND %s) GROUP BY _millrace_bucket"
        .formatted(
            subject.number(),
            Checksum.share("_millrace_mix"),
            checksum.bucket().copy(),
            checksum.mix().copy(),
            live(subject),
            checksum.retained(now).copy());
  }

  /** Each gives the subject's number, a row's version, and its fields in RowBinary form. */
  List<String> rows(Scope scope) {
    Subject subject = scope.subject();
    String select =
        "SELECT %s, toInt64(%s), hex(formatRowNoNewline('RowBinary', %s)) %s"
            .formatted(subject.number(), VERSION, columns(subject.fields()), live(subject));
    if (scope instanceof Scope.Keys keys) {
      return Lists.partition(keys.suspects(), KEYS_IN_A_QUERY).stream()
          .map(some -> select + " AND " + hasKey(subject, some))
          .toList();
    }
    return List.of(
        scope instanceof Scope.Buckets some
            ? "%s AND %s IN (%s)".formatted(select, some.checksum().bucket().copy(), some.list())
            : select);
  }

  /** A tombstone just above each of the rows that were seen, if it still lives. */
  String bury(Subject subject, List<Suspect> suspects) {
    StringBuilder seen = new StringBuilder();
    for (Suspect suspect : suspects) {
      for (long version : suspect.versions()) {
        seen.append(suspect.id()).append(HexFormat.of().toHexDigits(Long.reverseBytes(version)));
      }
    }
    return "INSERT INTO %s SELECT * REPLACE (_version + 1 AS _version, 1 AS _deleted) FROM (SELECT * %s AND %s AND (%s, %s) IN %s)"
        .formatted(
            sql.table(subject.name()),
            live(subject),
            hasKey(subject, suspects),
            columns(subject.key()),
            VERSION,
            values(structure(subject) + ", version UInt64", seen.toString()));
  }

  private static String hasKey(Subject subject, List<Suspect> suspects) {
    return "(%s) IN %s"
        .formatted(
            columns(subject.key()),
            values(structure(subject), suspects.stream().map(Suspect::id).collect(joining())));
  }

  private static String structure(Subject subject) {
    return IntStream.range(0, subject.key().size())
        .mapToObj(i -> "key" + i + " " + subject.key().get(i).type().name())
        .collect(joining(", "));
  }

  private static String values(String structure, String hex) {
    return "(SELECT * FROM format(RowBinary, %s, unhex('%s')))"
        .formatted(ClickHouseSql.text(structure), hex);
  }
}
