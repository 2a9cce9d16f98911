package io.millrace.sandbox.bench.method;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.connectors.row.Refusal;
import io.millrace.sandbox.gitlab.Checksum;
import io.millrace.sandbox.servers.ClickHouseDatabase;
import io.millrace.sandbox.servers.Database;
import io.millrace.sandbox.servers.PostgresDatabase;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.StringJoiner;
import java.util.zip.CRC32;

/**
 * A hash of a row that PostgreSQL (from 18), ClickHouse and a generator work out alike, by
 * arithmetic that is cheap enough for tens of millions of rows.
 *
 * <p>Each value becomes a number: an id is itself, a time (its name ends in {@code _at}) its
 * microseconds, NULL zero, and anything else the CRC-32 of its text. Their weighted sum is squared
 * modulo a prime, so that values swapped between two rows change the total.
 */
public record RowHash(List<String> columns) {
  private static final long PRIME = Integer.MAX_VALUE;

  /** Sums a table or a view. */
  public Checksum sum(PostgresDatabase database, String table) {
    String sum = weighted("(date_part('epoch', %s) * 1e6)::bigint", "crc32(textsend(%s::text))");
    // The planner would otherwise copy the sum into both factors of its square.
    return total(database, "(select %s as h from %s offset 0) hashes".formatted(sum, table));
  }

  /** Refuses a table, such as {@code events final}, whose rows do not give this checksum. */
  public void check(ClickHouseDatabase database, String table, Checksum right) {
    String sum = weighted("toUnixTimestamp64Micro(%s)", "CRC32(toString(%s))");
    Checksum copied = total(database, "(select toInt64(%s) as h from %s)".formatted(sum, table));
    if (!copied.equals(right)) {
      throw new Refusal(
          "Its copy, read as \"%s\", has %s, but the source has %s."
              .formatted(table, copied, right));
    }
  }

  /** The hash of one row, whose ids are {@code Long} and whose times are {@code Instant}. */
  public long of(List<?> values) {
    long sum = 0;
    for (int i = 0; i < columns.size(); i++) {
      sum += (1 + number(columns.get(i), values.get(i)) % PRIME) * weight(i);
    }
    long h = sum % PRIME;
    return h * h % PRIME;
  }

  private static long number(String column, Object value) {
    if (isId(column)) {
      return (Long) value;
    }
    if (isTime(column)) {
      return ChronoUnit.MICROS.between(Instant.EPOCH, (Instant) value);
    }
    var crc = new CRC32();
    crc.update(value.toString().getBytes(UTF_8));
    return crc.getValue();
  }

  private String weighted(String ofTime, String ofText) {
    var sum = new StringJoiner(" + ", "(", ") % " + PRIME);
    for (int i = 0; i < columns.size(); i++) {
      String column = columns.get(i);
      String number = isId(column) ? column : (isTime(column) ? ofTime : ofText).formatted(column);
      sum.add("coalesce(1 + %s %% %s, 0) * %s".formatted(number, PRIME, weight(i)));
    }
    return sum.toString();
  }

  private static Checksum total(Database database, String hashes) {
    List<String> row =
        database
            .rows("select count(*), coalesce(sum(h * h %% %s), 0) from %s".formatted(PRIME, hashes))
            .getFirst();
    return new Checksum(Long.parseLong(row.get(0)), row.get(1));
  }

  /** Below 2^24, so that the sum of up to 256 columns fits 63 bits. */
  private static long weight(int column) {
    return (0x9E3779B97F4A7C15L * (column + 1)) >>> 40;
  }

  private static boolean isId(String column) {
    return column.equals("id") || column.endsWith("_id");
  }

  private static boolean isTime(String column) {
    return column.endsWith("_at");
  }
}
