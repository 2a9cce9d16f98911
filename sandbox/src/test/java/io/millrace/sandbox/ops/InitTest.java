package io.millrace.sandbox.ops;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.HttpServer;
import io.millrace.connectors.row.Table;
import io.millrace.job.check.Preflight;
import io.millrace.job.pipeline.Pipeline;
import io.millrace.job.pipeline.PipelineFile;
import io.millrace.sandbox.SharedSandbox;
import io.millrace.sandbox.job.Command;
import io.millrace.sandbox.job.TestPipeline;
import io.millrace.sandbox.kafka.Topics;
import io.millrace.sandbox.servers.ClickHouseDatabase;
import io.millrace.sandbox.servers.Loopback;
import io.millrace.sandbox.servers.PostgresDatabase;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class InitTest {
  private static final String SALE =
      """
      {"type": "record", "name": "Sale", "fields": [{"name": "note", "type": "string"},
        {"name": "at", "type": {"type": "long", "logicalType": "timestamp-millis"}},
        {"name": "price", "type": {"type": "bytes", "logicalType": "decimal", "precision": 18, "scale": 2}},
        {"name": "raw", "type": "bytes"},
        {"name": "tip", "type": ["null", {"type": "bytes", "logicalType": "decimal", "precision": 5, "scale": 1}]},
        {"name": "items", "type": {"type": "array", "items": {"type": "record", "name": "Item",
          "fields": [{"name": "sku", "type": "string"}, {"name": "count", "type": "int"}]}}}]}\
      """;

  private TestPipeline pipeline;
  private Path file;

  @BeforeEach
  void open() throws IOException {
    pipeline = new TestPipeline("init");
    file = pipeline.dir().resolve(pipeline.name() + ".yaml");
  }

  @AfterEach
  void close() throws Exception {
    pipeline.close();
  }

  private String init(String... options) throws Exception {
    ProcessBuilder command =
        Command.of(
            "init",
            file,
            "--database",
            pipeline.name(),
            "--clickhouse-url",
            pipeline.clickHouse().url());
    command.command().addAll(List.of(options));
    command.environment().putAll(pipeline.postgres().env());
    Command.Result result = Command.run(command, pipeline.dir().resolve("log"));
    assertThat(result.status()).as(result.output()).isZero();
    return result.output();
  }

  @Test
  void anAncestorArrayItsLinkAndItsOwnersAreProposedAndOddNamesSurvive() throws Exception {
    PostgresDatabase source = pipeline.postgres();
    source.execute(
        """
        create table namespaces (id bigint primary key, organization_id int, traversal_ids bigint[]);
        insert into namespaces values (1, 7, '{1}'), (2, 7, '{1,2}');
        create table projects (id bigint primary key, namespace_id bigint, project_namespace_id bigint);
        create table events (id bigint primary key, project_id bigint, group_id bigint, author_id bigint);
        create table keyless (line text);
        create schema other; create table other.events (id int primary key);
        create table "a: #b\n\033[2J${c}" (id int primary key)\
        """);

    assertThat(init())
        .contains("Left out, public.keyless", "Found a hierarchy in public.namespaces")
        .doesNotContain("\033");
    assertThat(file).content().doesNotContain(source.password());
    assertThat(PipelineFile.read(file, source.env()).hierarchies()).isEmpty();
    assertThat(Command.here("init", file).output()).contains("exists", "--force");

    Files.writeString(file, Files.readString(file).replace("\n#? ", "\n"));
    Pipeline proposed = PipelineFile.read(file, source.env());

    assertThat(file)
        .content()
        .contains(
            "ancestors: traversal_ids",
            "prefix: organization_id",
            "node: project_namespace_id",
            "{column: project_id, link: projects}\n        - {column: group_id}");
    assertThat(Preflight.check(proposed).tables())
        .extracting(Table::name)
        .containsExactlyInAnyOrder(
            "namespaces",
            "namespaces_paths",
            "projects",
            "events",
            "other_events",
            "a: #b\n\033[2J${c}");
  }

  @Test
  void aSampledTopicAndAPinotTableRunAsTheyAreWritten() throws Exception {
    String topic = pipeline.name();
    String brokers = SharedSandbox.kafka().bootstrapServers();
    Topics.send(
        topic,
        "{'id': 'a', 'created_at': 1700000000000, 'user': {'name': 'Al'}, 'tags': [1, 2], 'day': '2024-12-30 01:02:03.5'}",
        "{'id': 'a', 'created_at': 1700000001000, 'price': 1.5, 'sum': 90071992547409.93, 'day': '2024-12-31 00:00:00.0'}",
        "not JSON");
    Path schema =
        Files.writeString(
            pipeline.dir().resolve("schema.json"),
            """
            {"primaryKeyColumns": ["id"], "dimensionFieldSpecs": [{"name": "id", "dataType": "STRING"}],
             "dateTimeFieldSpecs": [{"name": "at", "dataType": "TIMESTAMP", "format": "1:MILLISECONDS:EPOCH"}]}\
            """);
    Path table =
        Files.writeString(
            pipeline.dir().resolve("table.json"),
            """
            {"tableName": "firsts", "dedupConfig": {"dedupEnabled": true},
             "ingestionConfig": {"transformConfigs": [{"columnName": "at", "transformFunction": "FromDateTime(day, 'YYYY-MM-dd HH:mm:ss.SSS')"}]}}\
            """);

    init(
        "--topic",
        topic,
        "--bootstrap-servers",
        brokers,
        "--pinot-schema",
        schema.toString(),
        "--pinot-table",
        table.toString());
    String converted = Files.readString(file).replaceFirst("(?s).*\ntables:\n", "");
    assertThat(init("--topic", topic, "--bootstrap-servers", brokers, "--force"))
        .contains("1 of the 3 records");
    Files.writeString(
        pipeline.file(), "checkpoint-interval: 100ms\n" + Files.readString(file) + converted);
    pipeline.start(1);
    pipeline.awaitCaughtUp();

    assertThat(
            pipeline
                .clickHouse()
                .rows(
                    "select created_at, user_name, tags, price, sum from " + topic + " order by 1"))
        .containsExactly(
            List.of("2023-11-14 22:13:20.000000", "Al", "[1,2]", "NULL", "NULL"),
            List.of("2023-11-14 22:13:21.000000", "NULL", "[]", "1.5", "90071992547409.93"));
    assertThat(pipeline.clickHouse().rows("select id, at from firsts"))
        .containsExactly(List.of("a", "2024-12-30 01:02:03.500"));
  }

  @Test
  void avroAndDebeziumTopicsRunAsTheyAreWritten() throws Exception {
    String topic = pipeline.name();
    String brokers = SharedSandbox.kafka().bootstrapServers();
    String change =
        """
        {"schema": {"type": "struct", "fields": [{"field": "after", "type": "struct", "fields": [
          {"field": "price", "type": "bytes", "name": "org.apache.kafka.connect.data.Decimal", "parameters": {"scale": "2"}}]}]},
         "payload": {"op": "%s", "after": {"id": %d, "price": "%s"}}}\
        """;
    try (var producer =
        new KafkaProducer<>(
            Map.<String, Object>of("bootstrap.servers", brokers),
            new StringSerializer(),
            new ByteArraySerializer())) {
      BiConsumer<String, String> changes =
          (key, value) ->
              producer.send(new ProducerRecord<>(topic + "_cdc", key, value.getBytes(UTF_8)));
      changes.accept("{\"id\": 1}", change.formatted("c", 1, "AQ=="));
      changes.accept("{\"id\": 2}", change.formatted("c", 2, "AQ=="));
      // 2^53 + 1 hundredths, which no Float64 holds.
      changes.accept("{\"id\": 1}", change.formatted("u", 1, "IAAAAAAAAQ=="));
      changes.accept("{\"id\": 2}", "{\"op\": \"d\", \"before\": {\"id\": 2}}");
      producer.send(
          new ProducerRecord<>(
              topic + "_keyless", "{\"op\": \"c\", \"after\": {\"n\": 4}}".getBytes(UTF_8)));
      // Schema 1, and then "hi", 1000 ms, the same amount, the bytes "ok", null, and 3 of the item
      // "a".
      producer.send(
          new ProducerRecord<>(
              topic + "_avro",
              HexFormat.of().parseHex("0000000001046869d00f0e20000000000001046f6b000202610600")));
    }
    HttpServer registry = registryOf(SALE);
    String[] options =
        "--force --bootstrap-servers %s --schema-registry http://%s:%d --topic %4$s_cdc --topic %4$s_keyless --topic %4$s_avro"
            .formatted(brokers, Loopback.HOST, registry.getAddress().getPort(), topic)
            .split(" ");
    try {
      init(options);

      Files.writeString(pipeline.file(), "checkpoint-interval: 100ms\n" + Files.readString(file));
      pipeline.start(1);
      pipeline.awaitCaughtUp();
    } finally {
      registry.stop(0);
    }

    ClickHouseDatabase target = pipeline.clickHouse();
    assertThat(target.rows("select id, price from " + topic + "_cdc final"))
        .containsExactly(List.of("1", "90071992547409.93"));
    assertThat(target.rows("select n from " + topic + "_keyless")).containsExactly(List.of("4"));
    assertThat(
            target.rows(
                "select note, at, price, raw, items[1].sku, items[1].count from "
                    + topic
                    + "_avro"))
        .containsExactly(
            List.of("hi", "1970-01-01 00:00:01.000000", "90071992547409.93", "ok", "a", "3"));
    assertThat(Files.readString(file))
        .contains("Decimal(18, 2)", "Decimal(5, 1)", "Decimal(76, 2)");
    Stream<Object> again = Stream.of("init", file, "--clickhouse-url", target.url());
    assertThat(Command.here(Stream.concat(again, Stream.of(options)).toArray()).output())
        .startsWith("The schema registry at")
        .endsWith("that it runs.\n");
  }

  /** A schema registry that has this schema for every id. */
  private static HttpServer registryOf(String schema) throws IOException {
    byte[] answer = new ObjectMapper().writeValueAsBytes(Map.of("schema", schema));
    HttpServer registry = HttpServer.create(new InetSocketAddress(Loopback.HOST, 0), 0);
    registry.createContext(
        "/",
        exchange -> {
          exchange.sendResponseHeaders(200, answer.length);
          exchange.getResponseBody().write(answer);
          exchange.close();
        });
    registry.start();
    return registry;
  }
}
