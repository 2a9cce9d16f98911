package io.millrace.connectors.kafka.feed;

import io.millrace.connectors.row.BadSetting;
import io.millrace.connectors.row.ColumnSetting;
import io.millrace.connectors.row.Layout;
import io.millrace.connectors.row.Table;
import java.io.Serializable;
import java.util.List;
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

  /**
   * The table that this feed fills.
   *
   * @throws BadSetting if the settings contradict each other
   */
  public Table table() {
    return FeedPlan.of(this).table();
  }
}
