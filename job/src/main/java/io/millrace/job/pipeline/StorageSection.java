package io.millrace.job.pipeline;

import io.millrace.connectors.row.Storage;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads what a table's entry adds to its definition in ClickHouse. */
final class StorageSection {

  private static final Pattern SETTING = Pattern.compile("[a-z][a-z0-9_]*");

  /** Exactly once rests on these. */
  private static final Set<String> OWN_SETTINGS =
      Set.of("non_replicated_deduplication_window", "allow_nullable_key");

  private StorageSection() {}

  /** Null if it adds nothing. */
  static @Nullable Storage read(Setting entry) {
    Map<String, String> codecs = new HashMap<>();
    for (Setting column : entries(entry, "columns")) {
      if (column.isMapping()) {
        column
            .find("codec")
            .ifPresent(codec ->
                codecs.put(
                    column.key(), codec.text().replaceFirst("(?is)^CODEC\\s*\\((.*)\\)$", "$1")));
      }
    }
    Map<String, String> indexes = new HashMap<>();
    entries(entry, "indexes").forEach(index -> indexes.put(index.key(), index.text()));
    Map<String, String> settings = new HashMap<>();
    for (Setting setting : entries(entry, "settings")) {
      if (!SETTING.matcher(setting.key()).matches() || OWN_SETTINGS.contains(setting.key())) {
        throw setting.error(
            "\"%s\" is not a setting of MergeTree that can be given here. Remove it."
                .formatted(setting.key()));
      }
      settings.put(setting.key(), setting.text());
    }
    Storage storage =
        new Storage(
            codecs,
            indexes,
            settings,
            entry.find("retention").map(StorageSection::retention).orElse(null));
    return storage.equals(Storage.PLAIN) ? null : storage;
  }

  private static Collection<Setting> entries(Setting entry, String key) {
    return entry.find(key).map(Setting::entries).orElse(List.of());
  }

  private static Storage.Retention retention(Setting setting) {
    Setting section = setting.withKeys(List.of("column", "keep"));
    Setting keep = section.require("keep", "90d");
    long seconds = keep.parsed(Durations::parse).toSeconds();
    if (seconds < 1) {
      throw keep.error("keep is too short. Use 1s or more.");
    }
    return new Storage.Retention(section.require("column", "created_at").text(), seconds);
  }
}
