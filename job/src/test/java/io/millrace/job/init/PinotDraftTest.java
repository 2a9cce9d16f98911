package io.millrace.job.init;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.connectors.kafka.feed.KafkaFeed;
import io.millrace.connectors.row.ColumnSetting;
import io.millrace.connectors.row.Mode;
import io.millrace.connectors.row.Rule;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PinotDraftTest {
  private static final String SCHEMA =
      """
      {"primaryKeyColumns": ["id"],
       "dimensionFieldSpecs": [{"name": "id", "dataType": "STRING"}, {"name": "tags", "dataType": "STRING", "singleValueField": false},
                               {"name": "gone", "dataType": "BOOLEAN"}],
       "metricFieldSpecs": [{"name": "hits", "dataType": "LONG"}],
       "dateTimeFieldSpecs": [{"name": "at", "dataType": "LONG", "format": "1:SECONDS:EPOCH"}]}\
      """;

  @TempDir Path dir;

  private Draft draft(String settings) throws IOException {
    String config =
        """
        {"tableName": "visits_REALTIME", "segmentsConfig": {"timeColumnName": "at"},
         "tableIndexConfig": {"invertedIndexColumns": ["tags"], "streamConfigs": {"stream.kafka.topic.name": "seen", "sasl.jaas.config": "hunter2"}}, %s}\
        """;
    return new PinotDraft(
            Files.writeString(dir.resolve("schema"), SCHEMA),
            Files.writeString(dir.resolve("table"), config.formatted(settings)))
        .draft(List.of());
  }

  private KafkaFeed read(Draft draft) throws IOException {
    Head head = new Head(dir.resolve("p.yaml"), Map.of());
    head.clickHouse("http://ch", null, "d");
    head.kafka("kafka:9092", null, Map.of());
    return head.read(draft.lines()).kafkaFeeds().get(0);
  }

  @Test
  void aDedupTableKeepsItsKeyAndItsTtlInTheUnitOfItsTime() throws IOException {
    KafkaFeed feed =
        read(draft("\"dedupConfig\": {\"dedupEnabled\": true, \"metadataTTL\": 7200}"));

    assertThat(feed.name()).isEqualTo("visits");
    assertThat(feed.topics()).containsExactly("seen");
    assertThat(feed.key()).containsExactly("id");
    assertThat(feed.table().mode()).isEqualTo(Mode.DEDUP);
    assertThat(feed.table().rule().ttlMillis()).isEqualTo(7_200_000);
    assertThat(feed.columns())
        .extracting(ColumnSetting::type)
        .containsExactly(
            "String", "Array(String)", "Nullable(Bool)", "Int64", "DateTime64(3, 'UTC')");
  }

  @Test
  void aPartialUpsertKeepsItsStrategiesAndComparesByTime() throws IOException {
    Rule rule =
        read(draft(
                """
                "upsertConfig": {"mode": "PARTIAL", "deleteRecordColumn": "gone", "partialUpsertStrategies": {"hits": "INCREMENT", "tags": "UNION"}}\
                """))
            .table()
            .rule();

    assertThat(rule.merge())
        .isEqualTo(Map.of("hits", Rule.Merge.INCREMENT, "tags", Rule.Merge.UNION));
    assertThat(rule.compare()).isEqualTo("at");
    assertThat(rule.deleteColumn()).isEqualTo("gone");
  }

  @Test
  void whatIsNotCarriedOverIsNamedAndNoPasswordIsShown() throws IOException {
    Draft draft =
        draft(
            """
            "ingestionConfig": {"filterConfig": {"filterFunction": "hits < 0"}, "transformConfigs": [{"columnName": "hits", "transformFunction": "Groovy({a + b}, a, b)"}]}\
            """);

    assertThat(String.join("\n", draft.notes()))
        .contains(
            "Groovy({a + b}, a, b)",
            "ingestionConfig.filterConfig",
            "tableIndexConfig.invertedIndexColumns");
    assertThat(draft.toString()).doesNotContain("hunter2");
    assertThat(read(draft).table().mode()).isEqualTo(Mode.APPEND);
  }

  @Test
  void aColumnThatTheSchemaLacksIsRefused() {
    assertThatThrownBy(
            () -> draft("\"upsertConfig\": {\"mode\": \"FULL\", \"comparisonColumn\": \"hit\"}"))
        .hasMessageContainingAll("\"hit\"", "hits");
  }
}
