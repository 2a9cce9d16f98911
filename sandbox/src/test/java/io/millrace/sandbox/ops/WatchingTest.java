package io.millrace.sandbox.ops;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.io.Resources;
import io.millrace.job.cli.Waiter;
import io.millrace.job.ui.PageServer;
import io.millrace.sandbox.job.Command;
import io.millrace.sandbox.job.TestPipeline;
import io.millrace.sandbox.kafka.Topics;
import io.millrace.sandbox.servers.ChildProcess;
import io.millrace.sandbox.servers.Loopback;
import io.millrace.sandbox.servers.PostgresDatabase;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.sql.Connection;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import org.apache.flink.util.IOUtils;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.postgresql.PGConnection;

/**
 * One job with a move, dead letters, a stream, an alter and a blocked load, seen in all three ways.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class WatchingTest {
  private static final String HOSTILE = "<img src=x onerror=alert(1)>\"\033[2J%s";

  private TestPipeline pipeline;
  private ChildProcess job;
  private Connection blocker;
  private PageServer page;
  private int metricsPort;

  @BeforeAll
  void run() throws Exception {
    pipeline = new TestPipeline("watch");
    PostgresDatabase source = pipeline.postgres();
    source.execute(
        """
        create table nodes (id int primary key, parent_id int); insert into nodes values (1, null), (2, null), (3, 1);
        create table moved (id int primary key, node_id int); insert into moved values (1, 3), (2, 3);
        create table blocked (id int primary key)\
        """);
    Files.writeString(
        pipeline.dir().resolve("streams.json"),
        "{\"streams\": {\"beats\": {\"topics\": [\"%s.beats\"], \"canary_events_enabled\": true}}}"
            .formatted(pipeline.name()));
    Topics.send(pipeline.name() + ".beats", "{'n': 1}");
    Topics.send(pipeline.name(), "{'n': 1}", "{'n': '</code><script>alert(2)</script>'}");
    pipeline.define(
        Topics.section()
            + """
            hierarchies: {tree: {postgres: nodes, parent: parent_id}}
            streams: {config: streams.json, period: 1h}
            tables:
              moved: {postgres: moved, path: {hierarchy: tree, owners: node_id}}
              blocked: {postgres: blocked}
              "<img src=x onerror=alert(1)>\\"\\e[2J%%s": {kafka: %s, columns: {n: Int32}}
            """
                .formatted(pipeline.name()));
    metricsPort = Loopback.freePort();
    job =
        ChildProcess.start(
            "millrace run",
            Command.of(
                "run",
                pipeline.file(),
                "--state-dir",
                pipeline.stateDir(),
                "--metrics",
                metricsPort),
            pipeline.dir().resolve("job.log"));
    Waiter.await(pipeline.read(), TestPipeline.LIMIT);
    source.execute("update nodes set parent_id = 2 where id = 3");
    Waiter.await(pipeline.read(), TestPipeline.LIMIT);
    assertThat(
            Command.here(
                    "alter", "submit", pipeline.file(), "ALTER TABLE moved DELETE WHERE id = 9")
                .status())
        .isZero();
    blocker = source.connect();
    blocker.setAutoCommit(false);
    blocker.createStatement().execute("insert into blocked values (1)");
    assertThat(Command.here("resync", pipeline.file(), "blocked").status()).isZero();
    job.await(
        "a report of the blocked load",
        TestPipeline.LIMIT,
        Duration.ofMillis(250),
        () -> Command.here("status", pipeline.file()).output().contains("Loads wait"));
    page = new PageServer(pipeline.read(), new InetSocketAddress(Loopback.HOST, 0));
  }

  @AfterAll
  void stop() throws Exception {
    IOUtils.closeAll(page, blocker, job, pipeline);
  }

  private static String get(String url) throws IOException {
    return Resources.toString(URI.create(url).toURL(), UTF_8);
  }

  @Test
  void statusNamesTheBlockerAndTheLettersAndKeepsTextHarmless() throws Exception {
    Command.Result text = Command.here("status", pipeline.file());
    JsonNode json =
        new ObjectMapper().readTree(Command.here("status", pipeline.file(), "--json").output());

    assertThat(text.status()).isEqualTo(1);
    assertThat(text.output())
        .contains(
            "pg_terminate_backend(" + blocker.unwrap(PGConnection.class).getBackendPID() + ")",
            "Dead letters: " + HOSTILE.replace("\033", "\\u001b"))
        .containsPattern("\nblocked +waiting ")
        .containsPattern("\nbeats +streaming ")
        .containsPattern("\nmoved +streaming +[\\d.]+ s +\\S+ +2 +1 +0 ")
        .doesNotContain("\033");
    assertThat(json.at("/tables/0/name").asText()).isEqualTo(HOSTILE);
    assertThat(json.at("/tables/0/deadLetters").asInt()).isEqualTo(1);
    assertThat(json.at("/slot/active").asBoolean()).isTrue();
  }

  @Test
  void watchReportsAgainAndEndsWhenNobodyReads() throws Exception {
    Process watch =
        Command.of("status", pipeline.file(), "--watch", "--json")
            .redirectError(ProcessBuilder.Redirect.DISCARD)
            .start();
    try {
      try (var lines = watch.inputReader(UTF_8)) {
        for (int report = 0; report < 2; report++) {
          assertThat(new ObjectMapper().readTree(lines.readLine()).path("running").asBoolean())
              .isTrue();
        }
      }
      assertThat(watch.waitFor(TestPipeline.LIMIT.toSeconds(), TimeUnit.SECONDS)).isTrue();
    } finally {
      watch.destroyForcibly();
    }
  }

  @Test
  void theDashboardTheAlertsAndTheManualNameMetricsThatExist() throws IOException {
    String metrics = get("http://" + Loopback.HOST + ":" + metricsPort);
    String own = "flink_taskmanager_job_task_operator_millrace_pipeline_";
    List<String> served =
        metrics
            .lines()
            .filter(line -> !line.startsWith("#"))
            .map(line -> line.replaceFirst("[{ ].*", ""))
            .distinct()
            .toList();

    for (String file : List.of("deploy/grafana.json", "deploy/alerts.yaml")) {
      assertThat(
              Pattern.compile("flink_\\w+")
                  .matcher(Page.at(file).text())
                  .results()
                  .map(name -> name.group()))
          .isNotEmpty()
          .isSubsetOf(served);
    }
    assertThat(
            served.stream()
                .filter(name -> name.startsWith(own))
                .map(name -> "`" + name.substring(own.length()) + "`"))
        .allMatch(Page.at("docs/operations.md").text()::contains);
    assertThat(metrics)
        .containsPattern(own + "table_loadWaits\\{.*table=\"blocked\".*} 1.0")
        .containsPattern(own + "table_moves\\{.*table=\"moved\".*} 1.0")
        .contains("pipeline=\"" + pipeline.name());
  }

  @Test
  void aBrowserShowsItAllAndHostileTextStaysText() throws Exception {
    job.await(
        "a period",
        TestPipeline.LIMIT,
        Duration.ofMillis(250),
        () -> Command.here("completeness", pipeline.file()).status() == 0);

    assertThat(Browser.render(page.url(), pipeline.dir()))
        .contains(
            "needs attention",
            "Loads wait: blocked",
            "<path class=\"line\"",
            "class=\"period pending\" title=",
            "id = ?",
            ">staged<")
        .contains(
            ">&lt;img src=x onerror=alert(1)&gt;\"\\u001b[2J%s</a>",
            "&lt;/code&gt;&lt;script&gt;alert(2)")
        .doesNotContain("<img", "<script", "\033", "NaN", "undefined");
  }

  @Test
  void theHistoryAndTheLettersCanBeOneTables() throws IOException {
    ObjectMapper mapper = new ObjectMapper();
    JsonNode hostile =
        mapper.readTree(
            get(page.url() + "overview.json?span=1h&table=" + URLEncoder.encode(HOSTILE, UTF_8)));
    JsonNode moved = mapper.readTree(get(page.url() + "overview.json?table=moved"));

    assertThat(hostile.path("deadLetters")).hasSize(1);
    assertThat(hostile.path("history").findValuesAsText("deadLetters")).endsWith("1");
    assertThat(moved.path("deadLetters")).isEmpty();
    assertThat(moved.path("history").findValuesAsText("deadLetters")).containsOnly("0");
  }

  @ParameterizedTest
  @CsvSource({
    "GET /, localhost, 200",
    "GET /, elsewhere.example, 403",
    "POST /overview.json, localhost, 405",
    "GET /../cli/pipeline.schema.json, localhost, 404",
    "GET /overview.json?span=1y, localhost, 400"
  })
  void thePageServesOnlyItselfAndOnlyToThisMachine(String request, String host, int code)
      throws IOException {
    try (Socket socket = new Socket(Loopback.HOST, URI.create(page.url()).getPort())) {
      socket
          .getOutputStream()
          .write("%s HTTP/1.0\r\nHost: %s\r\n\r\n".formatted(request, host).getBytes(UTF_8));

      assertThat(new String(socket.getInputStream().readAllBytes(), UTF_8))
          .startsWith("HTTP/1.1 " + code);
    }
  }
}
