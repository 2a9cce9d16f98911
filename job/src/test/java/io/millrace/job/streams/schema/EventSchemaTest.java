package io.millrace.job.streams.schema;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.networknt.schema.InputFormat;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import io.millrace.connectors.kafka.event.EventTable;
import io.millrace.job.streams.config.Documents;
import io.millrace.job.streams.config.Fetcher;
import io.millrace.job.streams.config.Unusable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EventSchemaTest {
  private static final String META =
      """
      properties:
        meta:
          type: object
          required: [stream]
          properties: {id: {type: string}, stream: {type: string}, domain: {type: string}, dt: {type: string}}
      required: [meta]
      """;

  @TempDir Path dir;

  private EventSchema schema(String text) throws IOException, Unusable {
    Files.createDirectories(dir.resolve("t"));
    Files.writeString(dir.resolve("common.yaml"), META);
    Files.writeString(dir.resolve("t/latest"), text);
    return new SchemaStore(dir.toUri(), new Fetcher()).latest("t");
  }

  private static List<String> columns(EventTable table) {
    return table.columns().stream().skip(1).map(it -> it.name() + " " + it.type()).toList();
  }

  private EventTable follow(String... versions) throws IOException, Unusable {
    EventTable table = EventTable.named("t", 1000, 0);
    for (int i = 0; i < versions.length; i++) {
      table = Evolution.follow(table, schema("$id: /t/" + (i + 1) + "\n" + versions[i]));
    }
    return table;
  }

  @Test
  void eachKindOfFieldGetsItsType() throws Exception {
    assertThat(
            columns(
                follow(
                    """
                    required: [n, at, user, maybe]
                    properties:
                      n: {type: integer}
                      at: {type: string, format: date-time}
                      maybe: {type: [number, "null"]}
                      user: {required: [ip], properties: {ip: {type: string, format: ipv4}, bot: {type: boolean}}}
                      page: {required: [id], properties: {id: {type: string, format: uuid}}}
                      tags: {type: array, items: {type: string}}
                      scores: {type: object, additionalProperties: {$ref: '#/definitions/score'}}
                      any: {type: [string, integer]}
                      datacenter: {type: string}
                      user_ip: {type: string}
                    definitions:
                      score: {properties: {p: {type: number}}}
                    """)))
        .containsExactly(
            "n Int64",
            "at DateTime64(6, 'UTC')",
            "maybe Nullable(Float64)",
            "user_ip IPv4",
            "user_bot Nullable(Bool)",
            "page_id Nullable(UUID)",
            "tags Array(String)",
            "scores Map(String, Tuple(`p` Nullable(Float64)))",
            "any Nullable(String)",
            "datacenter_2 Nullable(String)",
            "user_ip_2 Nullable(String)");
  }

  @Test
  void aVersionMayAddAndRemoveFieldsAndMakeThemOptional() throws Exception {
    EventTable table =
        follow(
            "required: [a, b]\nproperties: {a: {type: integer}, b: {type: string}}",
            "required: [c]\nproperties: {a: {type: integer}, c: {type: boolean}}");
    assertThat(columns(table))
        .containsExactly("a Nullable(Int64)", "b Nullable(String)", "c Nullable(Bool)");
    assertThat(table.rejected()).isEmpty();
    assertThat(List.of("/t/10", "/t/2", "/t/1", "/u/3", "/t/"))
        .map(table::isOlderThan)
        .containsExactly(true, false, false, false, false);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {type: string}                       | the field a was Int64 and is now String
          {properties: {b: {type: integer}}}   | the field a was Nullable(Int64) and is now an object
          {type: array, items: {type: integer}} | the field a was Int64 and is now Array(Int64)
          """)
  void aVersionThatChangesATypeIsRejectedWhole(String type, String reason) throws Exception {
    EventTable table =
        follow(
            "properties: {a: {type: integer}}", "properties: {z: {type: string}, a: " + type + "}");
    assertThat(columns(table)).containsExactly("a Nullable(Int64)");
    assertThat(table.rejected()).containsExactly(Map.entry("/t/2", reason));
  }

  @Test
  void aReferenceStaysBelowTheFolder() {
    assertThatThrownBy(() -> schema("$ref: ../other")).hasMessageContaining("is not a path below");
    assertThatThrownBy(() -> schema("$ref: /missing")).hasMessageContaining("there is nothing at");
  }

  private JsonNode canary(String schema) throws Exception {
    EventSchema read = schema(schema);
    byte[] canary =
        CanaryEvent.fill(CanaryEvent.template("s", read), Instant.parse("2024-05-01T00:00:00Z"));
    var validator =
        SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_7)
            .getSchema(((ObjectNode) read.root().deepCopy()).without("$id").toString());
    assertThat(validator.validate(new String(canary, UTF_8), InputFormat.JSON)).isEmpty();
    return Documents.parse(canary);
  }

  @Test
  void aCanaryHasTheLeastThatItsSchemaRequires() throws Exception {
    JsonNode canary =
        canary(
            """
            $id: /t/1
            allOf: [{$ref: /common}]
            additionalProperties: false
            required: [n, kind, code, dt, some]
            properties:
              n: {type: integer, exclusiveMinimum: 4}
              kind: {enum: [x, y]}
              code: {type: string, minLength: 2, maxLength: 3}
              dt: {type: string, format: date-time}
              some: {type: array, minItems: 1, items: {type: boolean}}
              optional: {type: string}
            """);
    assertThat(UUID.fromString(((ObjectNode) canary.path("meta")).remove("id").asText()))
        .isNotNull();
    assertThat(canary)
        .isEqualTo(
            Documents.parse(
                """
                {"meta": {"stream": "s", "domain": "canary", "dt": "2024-05-01T00:00:00Z"},
                 "n": 5, "kind": "x", "code": "can", "dt": "2024-05-01T00:00:00Z", "some": [false]}\
                """
                    .getBytes(UTF_8)));
  }

  @Test
  void whatCannotBeMadeUpComesFromAnExampleOrThereIsNoCanary() throws Exception {
    String schema = "required: [sha]\nproperties: {sha: {type: string, pattern: '^[0-9]+$'}}\n";
    assertThatThrownBy(() -> canary(schema)).hasMessage("no value can be made up for sha");
    JsonNode canary = canary(schema + "examples: [{sha: '12', meta: {domain: example.org}}]");
    assertThat(canary.path("sha").asText() + " " + canary.at("/meta/domain").asText())
        .isEqualTo("12 canary");
  }
}
