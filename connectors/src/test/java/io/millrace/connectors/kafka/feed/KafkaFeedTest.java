package io.millrace.connectors.kafka.feed;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.millrace.connectors.row.BadSetting;
import io.millrace.connectors.row.ColumnSetting;
import io.millrace.connectors.row.Layout;
import io.millrace.connectors.row.Mode;
import io.millrace.connectors.row.PathColumn;
import io.millrace.connectors.row.Rule;
import io.millrace.connectors.row.TableDefinition;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class KafkaFeedTest {
  private static final List<ColumnSetting> COLUMNS =
      List.of(
          column("id", "String"),
          column("owner", "Int64"),
          column("maybe", "Nullable(Date)"),
          column("at", "DateTime"));
  private static final PathColumn PATH =
      new PathColumn("path", List.of(new PathColumn.Owner("owner", "groups")));

  private static ColumnSetting column(String name, String type) {
    return new ColumnSetting(name, type, null, null, null, null);
  }

  private static KafkaFeed feed(List<ColumnSetting> columns, List<String> key, Layout layout) {
    return new KafkaFeed(
        "t", List.of("topic"), Format.JSON, Start.EARLIEST, columns, null, key, layout);
  }

  private static TableDefinition definition(
      Mode mode, List<String> key, List<String> orderBy, @Nullable PathColumn path) {
    return feed(COLUMNS, key, new Layout(mode, orderBy, null, path)).table().definition();
  }

  private static KafkaFeed ruled(Mode mode, Rule rule) {
    return feed(COLUMNS, List.of("id"), new Layout(mode, List.of(), null, null, rule));
  }

  private static Rule rule(
      @Nullable Long ttl,
      @Nullable String time,
      @Nullable String compare,
      @Nullable String delete) {
    return new Rule(Rule.Hash.NONE, ttl, time, compare, delete, Map.of());
  }

  private static Rule merging(Map<String, Rule.Merge> merge) {
    return new Rule(Rule.Hash.NONE, null, null, null, null, merge);
  }

  private static void assertRefused(KafkaFeed feed, String setting, String words) {
    assertThatThrownBy(feed::table)
        .hasMessageContaining(words)
        .isInstanceOfSatisfying(BadSetting.class, e -> assertThat(e.setting()).isEqualTo(setting));
  }

  private static void assertRefused(ColumnSetting column, String words) {
    assertRefused(feed(List.of(column), List.of(), Layout.of(Mode.APPEND)), "columns", words);
  }

  @Test
  void anAppendTableIsSortedByItsFirstTimeColumnOrByNothing() {
    assertThat(definition(Mode.APPEND, List.of(), List.of(), null).sortKey()).containsExactly("at");
    assertThat(
            feed(COLUMNS.subList(0, 2), List.of(), Layout.of(Mode.APPEND))
                .table()
                .definition()
                .sortKey())
        .isEmpty();
  }

  @Test
  void withAPathFinalRowsAreToldApartByTheirPlaceInKafka() {
    assertThat(definition(Mode.APPEND, List.of(), List.of(), PATH).sortKey())
        .containsExactly("path", "at", "_topic", "_partition", "_offset");
    assertThat(definition(Mode.DEDUP, List.of("id"), List.of("at"), PATH).sortKey())
        .containsExactly("at", "_topic", "_partition", "_offset");
    assertThat(definition(Mode.DEDUP, List.of("id"), List.of(), PATH).visibleNames())
        .contains("_topic", "_partition", "_offset");
    assertThat(definition(Mode.UPSERT, List.of("id"), List.of(), PATH).sortKey())
        .containsExactly("path", "id");
  }

  @Test
  void onlyAppendAndDedupTablesWithoutAPathNeverReplace() {
    assertThat(definition(Mode.APPEND, List.of(), List.of(), null).replacing()).isFalse();
    assertThat(definition(Mode.DEDUP, List.of("id"), List.of(), null).replacing()).isFalse();
    assertThat(definition(Mode.APPEND, List.of(), List.of(), PATH).replacing()).isTrue();
    assertThat(definition(Mode.UPSERT, List.of("id"), List.of(), null).replacing()).isTrue();
  }

  @Test
  void aRuleSurvivesTheJsonThatStateHolds() throws IOException {
    TableDefinition definition =
        ruled(Mode.UPSERT, merging(Map.of("owner", Rule.Merge.MAX, "at", Rule.Merge.IGNORE)))
            .table()
            .definition();
    ObjectMapper json = new ObjectMapper();

    assertThat(json.readValue(json.writeValueAsBytes(definition), TableDefinition.class))
        .isEqualTo(definition);
  }

  @Test
  void aRuleThatDoesNotFitNamesItsSetting() {
    assertRefused(ruled(Mode.APPEND, Rule.PLAIN), "key", "has no key");
    assertRefused(feed(COLUMNS, List.of(), Layout.of(Mode.DEDUP)), "key", "needs a key");
    assertRefused(
        feed(COLUMNS, List.of("idd"), Layout.of(Mode.DEDUP)), "key", "Did you mean \"id\"?");
    assertRefused(ruled(Mode.DEDUP, rule(5L, null, null, null)), "ttl", "Add a time-column");
    assertRefused(ruled(Mode.DEDUP, rule(5L, "owner", null, null)), "time-column", "is Int64");
    assertRefused(ruled(Mode.UPSERT, rule(5L, "at", null, null)), "ttl", "mode: dedup");
    assertRefused(ruled(Mode.DEDUP, rule(null, null, "at", null)), "compare", "mode: upsert");
    assertRefused(ruled(Mode.UPSERT, rule(null, null, "maybe", null)), "compare", "not Nullable");
    assertRefused(ruled(Mode.UPSERT, rule(null, null, null, "owner")), "delete-column", "a Bool");
    assertRefused(
        ruled(Mode.UPSERT, merging(Map.of("at", Rule.Merge.INCREMENT))), "merge", "a number");
    assertRefused(
        ruled(Mode.UPSERT, merging(Map.of("owner", Rule.Merge.UNION))), "merge", "an Array");
    assertRefused(ruled(Mode.UPSERT, merging(Map.of("id", Rule.Merge.MAX))), "merge", "in the key");
  }

  @Test
  void aColumnThatCannotWorkIsRefusedBeforeAnyRecord() {
    assertRefused(column("v", "Strng"), "Did you mean \"String\"?");
    assertRefused(
        new ColumnSetting("v", "Int8", null, null, 300, null), "the default 300 does not fit Int8");
    assertRefused(new ColumnSetting("v", "Int8", null, "1 +", null, null), "column \"v\"");
    assertRefused(new ColumnSetting("v", "Int8", "a..b", null, null, null), "empty name");
    assertRefused(new ColumnSetting("v", "Int8", null, null, null, "epoch-millis"), "date or time");
    assertRefused(
        new ColumnSetting("v", "DateTime", null, null, null, "epoch-milis"),
        "Did you mean \"epoch-millis\"?");
    assertRefused(
        new ColumnSetting("v", "DateTime", null, null, null, "yyyy-MM-dd hh:mm"), "the hour open");
    assertRefused(new ColumnSetting("v", "DateTime", null, null, null, "YYYY-MM-dd"), "the day");
  }
}
