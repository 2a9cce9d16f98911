package io.millrace.connectors.clickhouse.server;

import static io.millrace.connectors.clickhouse.server.ClickHouseSql.name;
import static io.millrace.connectors.clickhouse.server.ClickHouseSql.text;
import static java.util.stream.Collectors.joining;

import io.millrace.connectors.row.Storage;
import io.millrace.connectors.row.TableDefinition;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The part of {@link ClickHouseSql} that words a table's codecs, indexes, settings and retention.
 */
final class StorageSql {
  static final String SETTING = "MODIFY SETTING ";

  /** A tombstone must outlast the row that it hides, whose own deletion waits for a merge. */
  private static final Duration TOMBSTONE_GRACE = Duration.ofDays(30);

  private final TableDefinition table;
  private final Storage storage;

  StorageSql(TableDefinition table) {
    this.table = table;
    this.storage = table.layout().storageOrPlain();
  }

  String codec(String column) {
    String codec = storage.codecs().get(column);
    return codec == null ? "" : " CODEC(" + codec + ")";
  }

  List<String> indexes() {
    return storage.indexes().entrySet().stream()
        .map(index -> name(index.getKey()) + " " + index.getValue())
        .toList();
  }

  String timeToLive() {
    Storage.Retention retention = storage.retention();
    if (retention == null) {
      return "";
    }
    String after = "toDateTime64(%s, 0, 'UTC') + INTERVAL %s SECOND";
    String rows = after.formatted(name(retention.column()), retention.seconds());
    if (!table.replacing()) {
      return " TTL " + rows;
    }
    String tombstones =
        after.formatted(
            name(retention.column()), retention.seconds() + TOMBSTONE_GRACE.toSeconds());
    return " TTL %s DELETE WHERE _deleted = 0, %s".formatted(rows, tombstones);
  }

  /**
   * Millrace's own settings, which are separated by commas, and in their place or after them the
   * user's.
   */
  String settings(String own) {
    return Stream.concat(
            Pattern.compile(", ")
                .splitAsStream(own)
                .filter(each -> !storage.settings().containsKey(each.replaceFirst(" .*", ""))),
            userSettings())
        .collect(joining(", "));
  }

  private Stream<String> userSettings() {
    return storage.settings().entrySet().stream()
        .map(each ->
            each.getKey()
                + " = "
                + (each.getValue().matches("-?[0-9]+(\\.[0-9]+)?|true|false")
                    ? each.getValue()
                    : text(each.getValue())));
  }

  /** What follows {@code ALTER TABLE} to give an existing table all of it. */
  List<String> alterations() {
    List<String> alterations = new ArrayList<>();
    storage
        .codecs()
        .keySet()
        .forEach(column -> alterations.add("MODIFY COLUMN " + name(column) + codec(column)));
    indexes().forEach(index -> alterations.add("ADD INDEX IF NOT EXISTS " + index));
    userSettings().forEach(setting -> alterations.add(SETTING + setting));
    if (storage.retention() != null) {
      alterations.add("MODIFY" + timeToLive() + " SETTINGS materialize_ttl_after_modify = 0");
    }
    return alterations;
  }
}
