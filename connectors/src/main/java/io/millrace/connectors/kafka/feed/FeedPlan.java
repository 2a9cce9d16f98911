package io.millrace.connectors.kafka.feed;

import io.millrace.connectors.row.BadSetting;
import io.millrace.connectors.row.Column;
import io.millrace.connectors.row.ColumnSetting;
import io.millrace.connectors.row.Mode;
import io.millrace.connectors.row.Table;
import io.millrace.connectors.row.TableDefinition;
import io.millrace.connectors.row.expression.Expression;
import io.millrace.connectors.row.type.ColumnType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A feed whose settings have been checked, and whose expressions have been compiled.
 *
 * @param columns in the order in which the user wrote them
 */
public record FeedPlan(Table table, List<ColumnPlan> columns, @Nullable Expression filter) {
  private static final Pattern TOPIC = Pattern.compile("(?!\\.\\.?$)[a-zA-Z0-9._-]{1,249}");
  private static final Pattern WORD = Pattern.compile("[A-Za-z_]\\w*");

  /**
   * Checks and compiles a feed.
   *
   * @throws BadSetting if the settings contradict each other
   */
  public static FeedPlan of(KafkaFeed feed) {
    checkTopics(feed);
    if (feed.layout().mode() == Mode.MIRROR || feed.layout().mode() == Mode.HIERARCHY) {
      throw new BadSetting(feed.name(), "mode", "a Kafka table's mode is append, dedup or upsert.");
    }
    List<ColumnSetting> settings = withRecordColumns(feed);
    List<Column> columns =
        settings.stream().map(setting -> forColumn(feed, setting, ColumnPlan::columnOf)).toList();
    Table table =
        Table.of(new TableDefinition(feed.name(), columns, feed.key(), feed.layout()).validated());

    // A computed column joins these once it is compiled, so none can depend on itself.
    Map<String, ColumnType> readable = new HashMap<>();
    settings.stream()
        .filter(setting -> setting.expr() == null)
        .forEach(
            setting -> readable.put(setting.name(), table.type(table.indexOf(setting.name()))));
    List<ColumnPlan> plans = new ArrayList<>();
    for (ColumnSetting setting : settings) {
      ColumnType type = table.type(table.indexOf(setting.name()));
      plans.add(
          forColumn(
              feed,
              setting,
              it ->
                  ColumnPlan.of(
                      it, type, text -> Expression.compile(text, readable, fieldsIn(text)))));
      readable.put(setting.name(), type);
    }
    return new FeedPlan(table, plans, filter(feed, readable));
  }

  public static boolean isTopic(String name) {
    return TOPIC.matcher(name).matches();
  }

  private static void checkTopics(KafkaFeed feed) {
    if (feed.topics().isEmpty()) {
      throw new BadSetting(feed.name(), "kafka", "it has no topic. Name at least one.");
    }
    for (String topic : feed.topics()) {
      if (!isTopic(topic)) {
        throw new BadSetting(
            feed.name(),
            "kafka",
            "\"%s\" cannot be a topic's name. Use up to 249 letters, digits, dots, hyphens and underscores."
                .formatted(topic));
      }
    }
  }

  private static List<ColumnSetting> withRecordColumns(KafkaFeed feed) {
    if (feed.columns().isEmpty()) {
      throw new BadSetting(
          feed.name(), "columns", "it has no columns. List them, each with its ClickHouse type.");
    }
    List<ColumnSetting> all = new ArrayList<>(feed.columns());
    if (new TableDefinition(feed.name(), List.of(), feed.key(), feed.layout())
        .needsRecordColumns()) {
      for (Column column : TableDefinition.RECORD_COLUMNS) {
        if (all.stream()
            .noneMatch(
                it -> it.name().equals(column.name()) && it.from() == null && it.expr() == null)) {
          all.add(new ColumnSetting(column.name(), column.type(), null, null, null, null));
        }
      }
    }
    return all;
  }

  private static <T> T forColumn(
      KafkaFeed feed, ColumnSetting setting, Function<ColumnSetting, T> step) {
    try {
      return step.apply(setting);
    } catch (IllegalArgumentException e) {
      throw new BadSetting(
          feed.name(), "columns", "column \"" + setting.name() + "\": " + e.getMessage());
    }
  }

  private static @Nullable Expression filter(KafkaFeed feed, Map<String, ColumnType> columns) {
    String text = feed.filter();
    try {
      return text == null ? null : Expression.compileFilter(text, columns, fieldsIn(text));
    } catch (IllegalArgumentException e) {
      throw new BadSetting(feed.name(), "filter", "filter: " + e.getMessage());
    }
  }

  /** A record has no declared fields, so any name that is not a column's may be a field's. */
  private static Set<String> fieldsIn(String expression) {
    return WORD.matcher(expression).results().map(MatchResult::group).collect(Collectors.toSet());
  }
}
