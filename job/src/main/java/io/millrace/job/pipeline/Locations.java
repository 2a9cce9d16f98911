package io.millrace.job.pipeline;

import io.millrace.connectors.row.BadSetting;
import java.io.Serializable;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/** The names that tables have taken, and where in the file each one's settings are. */
public final class Locations implements Serializable {
  private static final long serialVersionUID = 1L;
  private static final String OWN_PREFIX = "_millrace_";
  private static final String HIERARCHY_PREFIX = "hierarchies/";

  private record Entry(String subject, int line, Map<String, Integer> settings)
      implements Serializable {}

  private final String file;
  private final Map<String, Entry> tables = new HashMap<>();

  Locations(String file) {
    this.file = file;
  }

  /** Notes a table that has no counterpart in ClickHouse. */
  void add(String table, Setting entry) {
    Map<String, Integer> settings = new HashMap<>();
    entry.entries().forEach(setting -> settings.put(setting.key(), setting.line()));
    tables.put(table, new Entry(entry.subject(), entry.line(), settings));
  }

  /** Takes the name of a ClickHouse table, which {@code naming} gives, for an entry. */
  void claim(String table, Setting naming, Setting entry) {
    if (table.startsWith(OWN_PREFIX) || table.startsWith(HIERARCHY_PREFIX)) {
      throw naming.error(
          "names that start with \"%s\" are for Millrace's own tables. Choose another name."
              .formatted(table.startsWith(OWN_PREFIX) ? OWN_PREFIX : HIERARCHY_PREFIX));
    }
    Entry other = tables.get(table);
    if (other != null) {
      throw naming.error(
          "\"%s\" is already the paths-table of %s (line %d). Rename one of them."
              .formatted(table, other.subject(), other.settings().get("paths-table")));
    }
    add(table, entry);
  }

  Set<String> names() {
    return Set.copyOf(tables.keySet());
  }

  PipelineError locate(BadSetting bad) {
    Entry entry = tables.get(bad.table());
    if (entry == null) {
      return new PipelineError(file, bad.getMessage());
    }
    int line = entry.settings().getOrDefault(bad.setting(), entry.line());
    return new PipelineError(file, line, entry.subject() + ": " + bad.problem());
  }
}
