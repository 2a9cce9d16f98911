package io.millrace.connectors.kafka.event;

import io.millrace.connectors.kafka.feed.Format;
import io.millrace.connectors.kafka.feed.KafkaFeed;
import io.millrace.connectors.kafka.feed.Start;
import io.millrace.connectors.row.Column;
import io.millrace.connectors.row.ColumnSetting;
import io.millrace.connectors.row.Layout;
import io.millrace.connectors.row.Mode;
import io.millrace.connectors.row.Rule;
import java.io.Serializable;
import java.lang.module.ModuleDescriptor;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/**
 * A stream's table. Columns are only ever added or widened, so rows of any of its past definitions
 * fit the newest.
 *
 * @param mostColumns up to which number inferred columns are added; 0 if there is a schema
 * @param version the {@code $id} of the newest schema that was judged, or empty
 * @param rejected why each incompatible schema is so, by its {@code $id}
 */
public record EventTable(
    String name,
    List<EventColumn> columns,
    long ttlMillis,
    int mostColumns,
    String version,
    Map<String, String> rejected)
    implements Serializable {
  public static final String TIME = "_time";
  public static final String DATACENTER = "datacenter";

  /** The fields that no column holds, by path. */
  public static final String EXTRA = "_extra";

  public static final EventColumn ID =
      new EventColumn("meta_id", List.of("meta", "id"), Inferred.TEXT, true);

  /** Millrace's and ClickHouse's own columns, and the names that stand for parts of a record. */
  private static final Set<String> RESERVED =
      Set.of(
          TIME,
          DATACENTER,
          EXTRA,
          Column.VERSION,
          Column.DELETED,
          "_value",
          "_key",
          "_topic",
          "_partition",
          "_offset",
          "_timestamp",
          "_headers",
          "_row_exists",
          "_block_number",
          "_block_offset",
          "_part",
          "_partition_id",
          "_table");

  private static final int LONGEST_NAME = 100;

  /** A table that has only the id. */
  public static EventTable named(String name, long ttlMillis, int mostColumns) {
    return new EventTable(name, List.of(ID), ttlMillis, mostColumns, "", Map.of());
  }

  public EventTable limited(long newTtlMillis, int newMostColumns) {
    return new EventTable(name, columns, newTtlMillis, newMostColumns, version, rejected);
  }

  /** Whether an event's {@code $schema} names a later version of the table's schema. */
  public boolean isOlderThan(String schema) {
    int slash = version.lastIndexOf('/') + 1;
    if (slash == 0 || !schema.regionMatches(0, version, 0, slash)) {
      return false;
    }
    try {
      return ModuleDescriptor.Version.parse(version.substring(slash))
              .compareTo(ModuleDescriptor.Version.parse(schema.substring(slash)))
          < 0;
    } catch (IllegalArgumentException notNumbered) {
      return false;
    }
  }

  /** Whether the fields of an event may still become columns. */
  public boolean grows() {
    return columns.size() < mostColumns;
  }

  /** Adds a column for each field that none of its path holds, up to the limit. */
  public EventTable grown(Collection<EventField> fields) {
    List<EventColumn> all = new ArrayList<>(columns);
    // Floats go first, so that a field with both kinds of number gets one column.
    for (EventField field :
        fields.stream().sorted(Comparator.comparing(it -> !it.type().contains("Float"))).toList()) {
      if (all.size() < mostColumns && all.stream().noneMatch(column -> serves(column, field))) {
        all.add(new EventColumn(nameFor(field, all), field.path(), field.type(), false));
      }
    }
    return new EventTable(name, List.copyOf(all), ttlMillis, mostColumns, version, rejected);
  }

  private static boolean serves(EventColumn column, EventField field) {
    return column.path().equals(field.path())
        && (column.type().equals(field.type()) || Inferred.widens(column.type(), field.type()));
  }

  /** The names of a path, joined by {@code _}. A second column of one path is named by its type. */
  public static String nameFor(EventField field, List<EventColumn> taken) {
    String joined = String.join("_", field.path()).replaceAll("[^A-Za-z0-9_]", "_");
    String stem =
        joined.isEmpty() ? "_" : joined.substring(0, Math.min(joined.length(), LONGEST_NAME));
    Set<String> names = new HashSet<>(RESERVED);
    taken.forEach(column -> names.add(column.name()));
    if (taken.stream().anyMatch(column -> column.path().equals(field.path()))) {
      String family = field.type().replaceAll("^Nullable\\(", "").replaceAll("\\W.*", "");
      stem += "_" + family.toLowerCase(Locale.ROOT);
    }
    String name = stem;
    for (int number = 2; names.contains(name); number++) {
      name = stem + "_" + number;
    }
    return name;
  }

  /** The feed whose record has a field for each column. It has these topics. */
  public KafkaFeed feed(List<String> topics) {
    List<ColumnSetting> settings = new ArrayList<>();
    settings.add(setting(TIME, "DateTime64(3, 'UTC')"));
    settings.add(setting(DATACENTER, "LowCardinality(String)"));
    columns.forEach(column -> settings.add(setting(column.name(), column.type())));
    settings.add(setting(EXTRA, "Map(String, String)"));
    Rule rule = new Rule(Rule.Hash.NONE, ttlMillis, TIME, null, null, Map.of());
    return new KafkaFeed(
        name,
        topics,
        Format.JSON,
        Start.EARLIEST,
        settings,
        null,
        List.of(ID.name()),
        new Layout(Mode.DEDUP, List.of(TIME), "toYYYYMM(" + TIME + ")", null, rule));
  }

  private static ColumnSetting setting(String name, String type) {
    return new ColumnSetting(name, type, null, null, null, null);
  }
}
