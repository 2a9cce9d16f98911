package io.millrace.job.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.connectors.kafka.feed.Format;
import io.millrace.connectors.kafka.feed.KafkaFeed;
import io.millrace.connectors.kafka.feed.Start;
import io.millrace.connectors.kafka.server.KafkaServer;
import io.millrace.connectors.row.Layout;
import io.millrace.connectors.row.Mode;
import io.millrace.connectors.row.Rule;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KafkaTableSectionTest extends PipelineFiles {
  private static final String FILE =
      """
      name: shop
      clickhouse: {url: http://ch:8123, database: analytics}
      kafka:
        bootstrap-servers: [one:9092, "two:9092, three:9093"]
        properties: {sasl.jaas.config: "${LOGIN}"}
        schema-registry: {url: http://registry:8081, user: me, password: sesame}
      tables:
        clicks:
          kafka: [east, west]
          format: debezium-json
          start: 2024-05-01T02:00:00+02:00
          mode: dedup
          key: id
          hash: murmur3-128
          ttl: 2s
          time-column: at
          filter: id > 0
          partition-by: toYear(at)
          columns: {id: Int64, at: DateTime}
        totals:
          kafka: sums
          mode: upsert
          key: [id]
          compare: at
          delete-column: gone
          merge: {n: force-overwrite}
          order-by: [n, id]
          columns: {id: Int64}
        plain: {kafka: events, columns: {id: Int64}}
      """;

  @BeforeEach
  void setVariables() {
    environment = Map.of("LOGIN", "hush");
  }

  @Test
  void readsTheServersAndNeedsNoPostgres() {
    Pipeline pipeline = read(FILE);
    KafkaServer kafka = pipeline.kafka();
    assertThat(pipeline.postgres()).isNull();
    assertThat(kafka.bootstrapServers()).isEqualTo("one:9092,two:9092,three:9093");
    assertThat(kafka.properties().get("sasl.jaas.config").reveal()).isEqualTo("hush");
    assertThat(kafka.registry().url()).isEqualTo("http://registry:8081");
    assertThat(kafka.registry().user()).isEqualTo("me");
    assertThat(kafka.registry().password().reveal()).isEqualTo("sesame");
    assertThat(pipeline.toString()).doesNotContain("hush", "sesame");
  }

  @Test
  void readsEveryKeyOfATable() {
    KafkaFeed clicks = feed("clicks");
    assertThat(clicks.topics()).containsExactly("east", "west");
    assertThat(clicks.format()).isEqualTo(Format.DEBEZIUM_JSON);
    assertThat(clicks.start()).isEqualTo(new Start.At(Instant.parse("2024-05-01T00:00:00Z")));
    assertThat(clicks.key()).containsExactly("id");
    assertThat(clicks.filter()).isEqualTo("id > 0");
    assertThat(clicks.layout())
        .isEqualTo(
            new Layout(
                Mode.DEDUP,
                List.of(),
                "toYear(at)",
                null,
                new Rule(Rule.Hash.MURMUR3_128, 2000L, "at", null, null, Map.of())));
    assertThat(feed("totals").layout())
        .isEqualTo(
            new Layout(
                Mode.UPSERT,
                List.of("n", "id"),
                null,
                null,
                new Rule(
                    Rule.Hash.NONE,
                    null,
                    null,
                    "at",
                    "gone",
                    Map.of("n", Rule.Merge.FORCE_OVERWRITE))));
  }

  @Test
  void aTableAppendsJsonFromTheStartByDefault() {
    KafkaFeed plain = feed("plain");
    assertThat(List.<Object>of(plain.layout().mode(), plain.format(), plain.start()))
        .containsExactly(Mode.APPEND, Format.JSON, Start.EARLIEST);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          one:9092 | one | 4 | Write HOST:9092
          http://registry | http://me:pw@registry | 6 | holds a user or a password
          mode: dedup | mode: dedupe | 12 | Did you mean "dedup"?
          +02:00 | '' | 11 | a time with its offset
          ttl: 2s | tll: 2s | 15 | Did you mean "ttl"?
          force-overwrite | force_overwrite | 26 | Did you mean "force-overwrite"?
          key: id | postgres: t | 9 | A table has one source
          ', columns: {id: Int64}' | '' | 29 | columns is missing
          """)
  void aMistakeHasItsLineAndRemedy(String right, String wrong, int line, String explanation) {
    assertThat(mistake(FILE.replace(right, wrong)))
        .startsWith("pipeline.yaml:" + line + ": ")
        .contains(explanation);
  }

  @Test
  void aKafkaTableNeedsTheKafkaSection() {
    assertThat(mistake(FILE.replace("\nkafka:", "\nx-kafka:")))
        .contains(":8: ", "no kafka section");
  }

  private KafkaFeed feed(String name) {
    return read(FILE).kafkaFeeds().stream()
        .filter(it -> it.name().equals(name))
        .findAny()
        .orElseThrow();
  }
}
