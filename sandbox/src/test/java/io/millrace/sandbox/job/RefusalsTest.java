package io.millrace.sandbox.job;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.sandbox.SharedSandbox;
import io.millrace.sandbox.servers.ClickHouseDatabase;
import io.millrace.sandbox.servers.ClickHouseServer;
import io.millrace.sandbox.servers.Loopback;
import io.millrace.sandbox.servers.PostgresDatabase;
import io.millrace.sandbox.servers.PostgresServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What {@code millrace run} says when it cannot start, and that it then changes nothing. */
class RefusalsTest {
  private static final int FAILED = 1;
  private static final int BAD_FILE = 2;
  private static final String WRONG_PASSWORD = "not-the-9-password";

  private TestPipeline pipeline;
  private PostgresDatabase source;

  @BeforeEach
  void defineASoundPipeline() throws IOException {
    pipeline = new TestPipeline("refusal");
    source = pipeline.postgres();
    source.execute(
        """
        create table sound (id int primary key);
        create table notes (id int primary key, words bigint not null)\
        """);
    pipeline.define(
        """
        tables:
          sound: {postgres: sound}
          notes:
            postgres: notes
            order-by: [id]
        """);
  }

  @AfterEach
  void drop() throws Exception {
    pipeline.close();
  }

  @Test
  void aMisspeltKeyIsShownWithItsLineAndTheNearestKey() throws Exception {
    edit("order-by", "oder-by");

    assertThat(refusal(BAD_FILE)).contains("pipeline.yaml:9:", "oder-by", "order-by");
  }

  @Test
  void postgresIsDown() throws Exception {
    String address = Loopback.HOST + ":" + Loopback.freePort();
    edit(Loopback.HOST + ":" + source.port(), address);

    assertThat(refusal(FAILED)).contains("PostgreSQL", address, "Start the server");
  }

  @Test
  void clickHouseIsDown() throws Exception {
    String url = "http://" + Loopback.HOST + ":" + Loopback.freePort();
    edit(pipeline.clickHouse().url(), url);

    assertThat(refusal(FAILED)).contains("ClickHouse", url, "Start the server");
  }

  @Test
  void thePostgresPasswordIsWrong() throws Exception {
    edit(source.password(), WRONG_PASSWORD);

    assertThat(refusal(FAILED)).contains("PostgreSQL", "postgres.password");
  }

  @Test
  void theClickHousePasswordIsWrong() throws Exception {
    edit(
        "database:",
        "user: %s, password: %s, database:"
            .formatted(ClickHouseServer.GUARDED_USER, WRONG_PASSWORD));

    assertThat(refusal(FAILED)).contains("ClickHouse", "clickhouse.password");
  }

  @Test
  void theWalIsNotLogical() throws Exception {
    try (PostgresServer server =
        new PostgresServer(
            pipeline.dir().resolve("postgres"),
            Map.of("wal_level", "replica", "shared_buffers", "16MB"))) {
      server.start();
      PostgresDatabase other = server.database();
      edit(source.url(), other.url());
      edit(source.password(), other.password());
      source = other;
      source.execute(
          "create table sound (id int primary key); create table notes (id int primary key)");

      assertThat(refusal(FAILED)).contains("wal_level = replica", "SET wal_level = logical");
    }
  }

  @Test
  void aTableHasNoKey() throws Exception {
    source.execute("alter table notes drop constraint notes_pkey");

    assertThat(refusal(BAD_FILE)).contains("public.notes has no key", "Add a primary key");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          Int64  | MergeTree                              | id          | engine is MergeTree
          Int64  | ReplacingMergeTree(_version, _deleted) | (words, id) | sort key is (words, id)
          String | ReplacingMergeTree(_version, _deleted) | id          | "words" is String
          """)
  void anExistingTableDiffers(String type, String engine, String key, String difference)
      throws Exception {
    ClickHouseDatabase target = pipeline.clickHouse();
    system().execute("create database " + target.name());
    target.execute(
        "create table notes (id Int32, words %s, _version UInt64, _deleted UInt8) engine %s order by %s"
            .formatted(type, engine, key));

    assertThat(refusal(BAD_FILE)).contains("\"notes\"", difference, "drop it in ClickHouse");
  }

  private void edit(String text, String replacement) throws IOException {
    Path file = pipeline.file();
    assertThat(file).content().contains(text);
    Files.writeString(file, Files.readString(file).replace(text, replacement));
  }

  /** Runs the pipeline, checks what holds for every refusal, and returns its words. */
  private String refusal(int status) throws Exception {
    List<List<List<String>>> before = traces();

    Command.Result result = Command.run("run", pipeline, "--state-dir", pipeline.stateDir());

    assertThat(result.output())
        .hasLineCount(1)
        .doesNotContain("Exception", "java.", WRONG_PASSWORD, source.password());
    assertThat(result.status()).as(result.output()).isEqualTo(status);
    assertThat(traces()).isEqualTo(before);
    return result.output();
  }

  private List<List<List<String>>> traces() {
    String name = "'" + pipeline.clickHouse().name() + "'";
    return List.of(
        source.rows(
            "select slot_name from pg_replication_slots where database = current_database()"),
        source.rows("select pubname from pg_publication"),
        system().rows("select name from databases where name = " + name),
        system()
            .rows("select create_table_query, total_rows from tables where database = " + name));
  }

  private static ClickHouseDatabase system() {
    return SharedSandbox.clickHouse().database("system");
  }
}
