package io.millrace.connectors.row;

import io.millrace.connectors.row.type.Bytes;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The table of what could not be stored. Every source writes to it, and it is read for a replay.
 */
public final class DeadLetters {
  public static final String NAME = "_millrace_dead_letters";

  public static final Table TABLE =
      Table.of(
          new TableDefinition(
              NAME,
              List.of(
                  new Column("time", "DateTime64(3, 'UTC')"),
                  new Column("pipeline", "LowCardinality(String)"),
                  new Column("table", "LowCardinality(String)"),
                  new Column("reason", "String"),
                  new Column("topic", "LowCardinality(String)"),
                  new Column("partition", "Int32"),
                  new Column("offset", "Int64"),
                  new Column("timestamp_ms", "Int64"),
                  new Column("key", "Nullable(String)"),
                  new Column("headers", "Map(String, String)"),
                  new Column("payload", "Nullable(String)")),
              List.of(),
              new Layout(Mode.APPEND, List.of("pipeline", "table", "time"), null, null)));

  /**
   * A record as its source gave it.
   *
   * @param timestampMillis the record's own time, or -1
   */
  public record Letter(
      String topic,
      int partition,
      long offset,
      long timestampMillis,
      byte @Nullable [] key,
      List<Map.Entry<String, byte[]>> headers,
      byte @Nullable [] payload) {

    /** For a source that has no topics. */
    public static Letter of(byte[] key, byte[] payload) {
      return new Letter("", -1, -1, -1, key, List.of(), payload);
    }
  }

  private DeadLetters() {}

  /** Adds a row to a builder of {@link #TABLE}. */
  public static void write(
      RowsBuilder rows, long version, String pipeline, String table, String reason, Letter letter) {
    Bytes out = rows.out();
    rows.beginRow(version);
    // A row begins with the columns of the sort key.
    out.putString(pipeline);
    out.putString(table);
    out.putLong(System.currentTimeMillis());
    out.putString(reason);
    out.putString(letter.topic());
    out.putInt(letter.partition());
    out.putLong(letter.offset());
    out.putLong(letter.timestampMillis());
    putNullable(out, letter.key());
    out.putVarint(letter.headers().size());
    for (Map.Entry<String, byte[]> header : letter.headers()) {
      out.putString(header.getKey());
      out.putString(header.getValue(), 0, header.getValue().length);
    }
    putNullable(out, letter.payload());
    rows.end();
  }

  private static void putNullable(Bytes out, byte @Nullable [] bytes) {
    out.putByte(bytes == null ? 1 : 0);
    if (bytes != null) {
      out.putString(bytes, 0, bytes.length);
    }
  }
}
