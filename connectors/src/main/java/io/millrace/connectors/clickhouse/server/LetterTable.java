package io.millrace.connectors.clickhouse.server;

import static io.millrace.connectors.clickhouse.server.ClickHouseSql.text;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.connectors.row.DeadLetters;
import io.millrace.connectors.row.DeadLetters.Letter;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Reads and removes one pipeline's dead letters. They are stored in the order of their versions, so
 * a version stands for all letters up to it.
 */
public final class LetterTable {
  private static final int PAGE_LETTERS = 5000;
  private static final int PAGE_BYTES = 4 << 20;
  private static final HexFormat HEX = HexFormat.of();
  private static final Map<String, String> MUTATION = Map.of("mutations_sync", "1");

  /** Other letters hold a description in place of a record, and cannot be replayed. */
  private static final String IS_RECORD = "`partition` >= 0";

  private final ClickHouse clickhouse;
  private final String table;
  private final String ofPipeline;

  /** A row of the table. The time is in ISO-8601. */
  public record Stored(long version, String time, String table, String reason, Letter letter) {}

  /** Some letters: how many, and the highest version among them. */
  public record Span(long count, long last) {}

  public LetterTable(ClickHouse clickhouse, String pipeline) {
    this.clickhouse = clickhouse;
    this.table = clickhouse.sql().table(DeadLetters.NAME);
    this.ofPipeline = "pipeline = " + text(pipeline);
  }

  public boolean exists() throws SQLException {
    return clickhouse.hasTable(DeadLetters.NAME);
  }

  /** How many letters each table has. */
  public Map<String, Long> counts() throws SQLException {
    return clickhouse
        .queryIfExists(
            "SELECT `table`, toInt64(count()) FROM %s WHERE %s GROUP BY `table`"
                .formatted(table, ofPipeline),
            row -> Map.entry(row.getString(1), row.getLong(2)))
        .stream()
        .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
  }

  private String of(@Nullable String about) {
    return about == null ? ofPipeline : ofPipeline + " AND `table` = " + text(about);
  }

  private String records(String about, long after, long last) {
    return "%s AND %s AND _version > %s AND _version <= %s"
        .formatted(of(about), IS_RECORD, after, last);
  }

  /**
   * The newest letters of one table, or with null of all.
   *
   * @param replayed for some tables, the version up to which letters only wait to be removed
   */
  public List<Stored> newest(@Nullable String about, Map<String, Long> replayed, long limit)
      throws SQLException {
    StringBuilder where = new StringBuilder(of(about));
    replayed.forEach(
        (each, last) -> where.append(" AND NOT (").append(records(each, 0, last)).append(')'));
    return read(where + " ORDER BY _version DESC LIMIT " + limit);
  }

  /** The first of a table's records in a range of versions: as many as make a page, or none. */
  public List<Stored> page(String about, long after, long last) throws SQLException {
    long end =
        clickhouse.number(
            "SELECT toInt64(max(_version)) FROM (SELECT _version, sum(size) OVER (ORDER BY _version) - size AS before FROM (SELECT _version, ifNull(length(payload), 0) + ifNull(length(key), 0) AS size FROM %s WHERE %s ORDER BY _version LIMIT %s)) WHERE before < %s"
                .formatted(table, records(about, after, last), PAGE_LETTERS, PAGE_BYTES));
    return read(records(about, after, end) + " ORDER BY _version");
  }

  /** Bytes travel as hexadecimal, since the driver reads a String as text. */
  private List<Stored> read(String condition) throws SQLException {
    return clickhouse.query(
        """
        SELECT toInt64(_version), replaceOne(toString(time), ' ', 'T') || 'Z', `table`, reason, topic, `partition`,
          `offset`, timestamp_ms, hex(key), hex(payload),
          arrayStringConcat(arrayMap((k, v) -> hex(k) || ':' || hex(v), mapKeys(headers), mapValues(headers)), ',')
        FROM %s WHERE %s\
        """
            .formatted(table, condition),
        row ->
            new Stored(
                row.getLong(1),
                row.getString(2),
                row.getString(3),
                row.getString(4),
                new Letter(
                    row.getString(5),
                    row.getInt(6),
                    row.getLong(7),
                    row.getLong(8),
                    bytes(row.getString(9)),
                    headers(row.getString(11)),
                    bytes(row.getString(10)))));
  }

  private static byte @Nullable [] bytes(@Nullable String hex) {
    return hex == null ? null : HEX.parseHex(hex);
  }

  private static List<Map.Entry<String, byte[]>> headers(String pairs) {
    return Arrays.stream(pairs.split(","))
        .filter(pair -> !pair.isEmpty())
        .map(pair -> pair.split(":", -1))
        .map(pair -> Map.entry(new String(HEX.parseHex(pair[0]), UTF_8), HEX.parseHex(pair[1])))
        .toList();
  }

  /** The oldest of a table's records above a version. */
  public Span oldest(String about, long after, long limit) throws SQLException {
    return span(records(about, after, Long.MAX_VALUE) + " ORDER BY _version LIMIT " + limit);
  }

  private Span span(String condition) throws SQLException {
    return clickhouse
        .query(
            "SELECT toInt64(count()), toInt64(max(_version)) FROM (SELECT _version FROM %s WHERE %s)"
                .formatted(table, condition),
            row -> new Span(row.getLong(1), row.getLong(2)))
        .get(0);
  }

  /** How many of a table's records in a range of versions have become letters again since. */
  public long returned(String about, long after, long last) throws SQLException {
    return span("%s AND (topic, `partition`, `offset`) IN (SELECT topic, `partition`, `offset` FROM %s WHERE %s)"
            .formatted(records(about, last, Long.MAX_VALUE), table, records(about, after, last)))
        .count();
  }

  /** Removes a table's records up to a version. */
  public void removeUpTo(String about, long last) throws SQLException {
    remove(records(about, 0, last));
  }

  /** Removes the letters of one table, or with null of all, and tells how many there were. */
  public long purge(@Nullable String about) throws SQLException {
    return remove(of(about));
  }

  private long remove(String condition) throws SQLException {
    Span found = span(condition);
    if (found.count() > 0) {
      clickhouse.executeLong(
          "ALTER TABLE %s DELETE WHERE %s AND _version <= %s"
              .formatted(table, condition, found.last()),
          MUTATION);
    }
    return found.count();
  }
}
