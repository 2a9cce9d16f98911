package io.millrace.connectors.postgres;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import io.millrace.connectors.postgres.feed.Shape;
import io.millrace.connectors.postgres.stream.Lineage;
import io.millrace.connectors.postgres.stream.WalPosition;
import io.millrace.connectors.postgres.stream.WalReader;
import io.millrace.connectors.row.Epochs;
import io.millrace.connectors.row.Refusal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.flink.cdc.connectors.base.source.meta.offset.Offset;
import org.apache.flink.cdc.connectors.base.source.meta.split.StreamSplit;
import org.apache.flink.cdc.connectors.postgres.source.offset.PostgresOffset;

/**
 * All that the stream's reader keeps in a checkpoint, as the entries of Flink CDC's offset.
 *
 * @param barrier the number of the checkpoint
 * @param base that of the epochs. With another, the slot has been replaced.
 * @param generations for each table that takes changes, its last load
 * @param shapes for each table that was ever loaded, its last {@link Shape}, as JSON
 */
record StreamOffset(
    WalPosition position,
    Lineage lineage,
    long base,
    long barrier,
    Map<String, Generation> generations,
    Map<String, String> shapes) {
  static final StreamOffset START =
      new StreamOffset(WalPosition.NONE, Lineage.NONE, 0, 0, Map.of(), Map.of());

  private static final int FORMAT = 1;
  private static final String TABLE = "table ";
  private static final String SHAPE = "shape ";

  /** A table's last load: the fingerprint that it began with, its floor, and whether it ended. */
  record Generation(long fingerprint, long floor, boolean swept) {}

  static StreamOffset of(Offset offset) {
    Map<String, String> entries = offset.getOffset();
    long format = number(entries, "format");
    if (format != FORMAT) {
      throw Refusal.newerState("offset", (int) format);
    }
    Map<String, Generation> generations = new HashMap<>();
    Map<String, String> shapes = new HashMap<>();
    entries.forEach((key, value) -> {
      if (key.startsWith(SHAPE)) {
        shapes.put(key.substring(SHAPE.length()), value);
      } else if (key.startsWith(TABLE)) {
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
    Lineage lineage =
        new Lineage(
            number(entries, "system"), number(entries, "timeline"), number(entries, "read-ahead"));
    return new StreamOffset(
        position,
        lineage,
        number(entries, "base"),
        number(entries, "barrier"),
        generations,
        shapes);
  }

  /** Under a new base the position means nothing, and every table needs a load. */
  StreamOffset under(Epochs epochs) {
    return base == epochs.base()
        ? this
        : new StreamOffset(
            WalPosition.NONE, Lineage.NONE, epochs.base(), barrier, Map.of(), shapes);
  }

  private static long number(Map<String, String> entries, String key) {
    return Long.parseLong(requireNonNull(entries.get(key), key));
  }

  StreamSplit toSplit() {
    return new StreamSplit(
        StreamSplit.STREAM_SPLIT_ID,
        toOffset(),
        PostgresOffset.NO_STOPPING_OFFSET,
        new ArrayList<>(),
        new HashMap<>(),
        0);
  }

  Offset toOffset() {
    Map<String, Object> entries = new HashMap<>();
    entries.put("format", FORMAT);
    entries.put("lsn", position.lsn());
    entries.put("transaction", position.transaction());
    entries.put("changes", position.changes());
    entries.put("system", lineage.system());
    entries.put("timeline", lineage.timeline());
    entries.put("read-ahead", lineage.readAhead());
    entries.put("base", base);
    entries.put("barrier", barrier);
    shapes.forEach((table, shape) -> entries.put(SHAPE + table, shape));
    generations.forEach((table, last) ->
        entries.put(TABLE + table, last.fingerprint() + " " + last.floor() + " " + last.swept()));
    return PostgresOffset.of(entries);
  }

  WalReader.Restored restored() {
    return new WalReader.Restored(
        position,
        lineage,
        shapes.entrySet().stream()
            .collect(Collectors.toMap(Map.Entry::getKey, each -> Shape.ofJson(each.getValue()))),
        Set.copyOf(Maps.filterValues(generations, last -> last.fingerprint() != 0).keySet()),
        Set.copyOf(Maps.filterValues(generations, last -> !last.swept()).keySet()));
  }
}
