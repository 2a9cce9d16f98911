package io.millrace.connectors.postgres;

import static java.util.Objects.requireNonNull;

import io.millrace.connectors.postgres.stream.WalPosition;
import io.millrace.connectors.row.Refusal;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.flink.cdc.connectors.base.source.meta.offset.Offset;
import org.apache.flink.cdc.connectors.postgres.source.offset.PostgresOffset;

/**
 * All that the stream's reader keeps in a checkpoint, as the entries of Flink CDC's offset.
 *
 * @param barrier the number of the checkpoint
 * @param generations for each table that takes changes, its last load
 */
record StreamOffset(WalPosition position, long barrier, Map<String, Generation> generations) {
  static final StreamOffset START = new StreamOffset(WalPosition.NONE, 0, Map.of());

  private static final int FORMAT = 1;
  private static final String TABLE = "table ";

  /** A table's last load: the fingerprint that it began with, its floor, and whether it ended. */
  record Generation(long fingerprint, long floor, boolean swept) {}

  static StreamOffset of(Offset offset) {
    Map<String, String> entries = offset.getOffset();
    long format = number(entries, "format");
    if (format != FORMAT) {
      throw Refusal.newerState("offset", (int) format);
    }
    Map<String, Generation> generations = new HashMap<>();
    entries.forEach(
        (key, value) -> {
          if (key.startsWith(TABLE)) {
            String[] parts = value.split(" ", -1);
            generations.put(
                key.substring(TABLE.length()),
                new Generation(
                    Long.parseLong(parts[0]),
                    Long.parseLong(parts[1]),
                    Boolean.parseBoolean(parts[2])));
          }
        });
    WalPosition position =
        new WalPosition(
            number(entries, "lsn"), number(entries, "transaction"), number(entries, "changes"));
    return new StreamOffset(position, number(entries, "barrier"), generations);
  }

  private static long number(Map<String, String> entries, String key) {
    return Long.parseLong(requireNonNull(entries.get(key), key));
  }

  Offset toOffset() {
    Map<String, Object> entries = new HashMap<>();
    entries.put("format", FORMAT);
    entries.put("lsn", position.lsn());
    entries.put("transaction", position.transaction());
    entries.put("changes", position.changes());
    entries.put("barrier", barrier);
    generations.forEach(
        (table, last) ->
            entries.put(
                TABLE + table, last.fingerprint() + " " + last.floor() + " " + last.swept()));
    return PostgresOffset.of(entries);
  }

  Map<String, Long> fingerprints() {
    return generations.entrySet().stream()
        .collect(Collectors.toMap(Map.Entry::getKey, each -> each.getValue().fingerprint()));
  }
}
