package io.millrace.job.pipeline;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.io.Resources;
import com.networknt.schema.InputFormat;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import io.millrace.connectors.kafka.feed.KafkaFeed;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The schema for editors agrees with the reader, and both take the manual's examples. */
class JsonSchemaTest extends PipelineFiles {
  private static final Pattern YAML_BLOCK = Pattern.compile("(?s)```yaml\n(.*?)```");
  private static final Map<String, String> LEFT_OUT_OF_EXAMPLES =
      Map.of(
          "name",
          "example",
          "clickhouse",
          "{url: 'http://ch', database: d}",
          "postgres",
          "{url: 'postgres://pg/d', user: u}",
          "kafka",
          "{bootstrap-servers: 'kafka:9092'}");

  private final String text =
      Resources.toString(Resources.getResource("io/millrace/job/cli/pipeline.schema.json"), UTF_8);
  private final Schema schema =
      SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_2020_12).getSchema(text);

  JsonSchemaTest() throws IOException {}

  /** The reader lists a section's keys when it is given something else than a mapping. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          /properties/clickhouse | clickhouse: 1
          /properties/postgres | postgres: 1
          /properties/kafka | kafka: 1
          /properties/streams | streams: 1
          /properties/compaction | compaction: 1
          /$defs/hierarchy | hierarchies: {h: 1}
          /$defs/hierarchy/properties/links/additionalProperties | hierarchies: {h: {postgres: h, parent: p, links: {l: 1}}}
          /$defs/wildcard | tables: {t*: 1}
          /$defs/path | tables: {t: {postgres: t, path: 1}}
          /$defs/retention | tables: {t: {postgres: t, retention: 1}}
          """)
  void aSectionHasTheKeysThatTheReaderTakes(String pointer, String section) throws IOException {
    String listed = mistake(whole(section)).replaceFirst(".*Its keys are: (.*)\\.", "$1");

    assertThat(keysAt(pointer)).containsExactlyInAnyOrder(listed.split(", "));
  }

  @Test
  void theOtherSectionsHaveThemToo() throws IOException {
    assertThat(keysAt("")).containsExactlyInAnyOrderElementsOf(PipelineFile.KEYS);
    assertThat(keysAt("/$defs/kafka-table"))
        .containsExactlyInAnyOrderElementsOf(KafkaTableSection.KEYS);
    assertThat(keysAt("/$defs/postgres-table"))
        .containsExactlyInAnyOrderElementsOf(
            TableSection.KEYS.stream().filter(key -> !key.equals("kafka")).toList());
    assertThat(keysAt("/$defs/columns/additionalProperties/anyOf/1"))
        .containsExactlyInAnyOrderElementsOf(ColumnsSection.KEYS);
  }

  private List<String> keysAt(String pointer) throws IOException {
    return new ObjectMapper()
        .readTree(text).at(pointer + "/properties").properties().stream()
            .map(Map.Entry::getKey)
            .toList();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "tables: {t: {postgres: t, oder-by: id}}",
        "tables: {t: {postgres: t, mode: dedup}}",
        "tables: {t: {kafka: t}}",
        "tables: {t: {kafka: t, mode: first, columns: {a: String}}}",
        "hierarchies: {h: {postgres: h}}",
        "checkpoint-interval: soon"
      })
  void bothRefuseAMistake(String section) {
    assertThat(schema.validate(whole(section), InputFormat.YAML)).isNotEmpty();
    assertThat(mistake(whole(section))).isNotEmpty();
  }

  static List<Named<String>> examples() throws IOException {
    List<Named<String>> examples = new ArrayList<>();
    for (String folder : List.of("..", "../docs", "../examples")) {
      try (Stream<Path> files = Files.list(Path.of(folder))) {
        for (Path file : files.sorted().toList()) {
          if (file.toString().endsWith(".yaml")) {
            examples.add(Named.of(file.toString(), Files.readString(file)));
          } else if (file.toString().endsWith(".md")) {
            YAML_BLOCK
                .matcher(Files.readString(file))
                .results()
                .forEach(block -> examples.add(Named.of(file.toString(), block.group(1))));
          }
        }
      }
    }
    return examples;
  }

  @ParameterizedTest
  @MethodSource("examples")
  void bothTakeAnExample(String example) {
    environment =
        Map.of(
            "CLICKHOUSE_URL",
            "http://ch",
            "POSTGRES_URL",
            "postgres://pg/d",
            "PGUSER",
            "u",
            "PGPASSWORD",
            "p",
            "KAFKA_BOOTSTRAP_SERVERS",
            "kafka:9092");
    String file =
        whole(example.startsWith("    ") ? "tables:\n  t:\n    postgres: t\n" + example : example);

    assertThat(schema.validate(file, InputFormat.YAML)).isEmpty();
    read(file).kafkaFeeds().forEach(KafkaFeed::table);
  }

  private static String whole(String part) {
    String file =
        part.matches("(?ms).*^(tables|hierarchies|streams):.*")
            ? part + "\n"
            : part + "\n" + TABLES;
    return file
        + LEFT_OUT_OF_EXAMPLES.entrySet().stream()
            .filter(key -> !("\n" + part).contains("\n" + key.getKey() + ":"))
            .map(key -> key.getKey() + ": " + key.getValue() + "\n")
            .collect(joining());
  }
}
