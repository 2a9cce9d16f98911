package io.millrace.connectors.kafka.feed;

import io.millrace.connectors.row.BadSetting;
import io.millrace.connectors.row.Column;
import io.millrace.connectors.row.ColumnSetting;
import io.millrace.connectors.row.Layout;
import io.millrace.connectors.row.Mode;
import io.millrace.connectors.row.Table;
import io.millrace.connectors.row.TableDefinition;
import io.millrace.connectors.row.type.ColumnTypes;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * How one table is filled from Kafka topics.
 *
 * @param name the table's name
 * @param filter a CEL expression on the columns; true keeps the record
 * @param key empty for an append table
 */
public record KafkaFeed(
    String name,
    List<String> topics,
    Format format,
    Start start,
    List<ColumnSetting> columns,
    @Nullable String filter,
    List<String> key,
    Layout layout)
    implements Serializable {
  private static final Pattern TOPIC = Pattern.compile("(?!\\.\\.?$)[a-zA-Z0-9._-]{1,249}");

  /**
   * The table that this feed fills.
   *
   * @throws BadSetting if the settings contradict each other
   */
  public Table table() {
    checkTopics();
    if (layout.mode() == Mode.MIRROR || layout.mode() == Mode.HIERARCHY) {
      throw new BadSetting(name, "mode", "a Kafka table's mode is append, dedup or upsert.");
    }
    List<Column> stored = new ArrayList<>();
    for (ColumnSetting column : allColumns()) {
      String type = column.type();
      if (type == null) {
        throw new BadSetting(
            name,
            "columns",
            "column \"" + column.name() + "\" has no type. Give it a ClickHouse type.");
      }
      try {
        ColumnTypes.parse(type);
      } catch (IllegalArgumentException e) {
        throw new BadSetting(
            name, "columns", "column \"" + column.name() + "\": " + e.getMessage());
      }
      stored.add(new Column(column.name(), type));
    }
    return Table.of(new TableDefinition(name, stored, key, layout).validated());
  }

  private void checkTopics() {
    if (topics.isEmpty()) {
      throw new BadSetting(name, "kafka", "it has no topic. Name at least one.");
    }
    for (String topic : topics) {
      if (!TOPIC.matcher(topic).matches()) {
        throw new BadSetting(
            name,
            "kafka",
            "\""
                + topic
                + "\" cannot be a topic's name. Use up to 249 letters, digits, dots, hyphens and underscores.");
      }
    }
  }

  /** The user's columns, and then those that Millrace adds. */
  List<ColumnSetting> allColumns() {
    List<ColumnSetting> all = new ArrayList<>(columns);
    if (new TableDefinition(name, List.of(), key, layout).needsRecordColumns()) {
      for (Column column : TableDefinition.RECORD_COLUMNS) {
        all.add(ColumnSetting.renamed(column.name(), column.type(), column.name()));
      }
    }
    return all;
  }
}
