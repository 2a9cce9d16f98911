package io.millrace.sandbox.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.millrace.connectors.clickhouse.server.ClickHouseSql;
import io.millrace.job.check.Blueprint;
import io.millrace.job.check.Preflight;
import io.millrace.job.pipeline.Pipeline;
import io.millrace.job.pipeline.PipelineFile;
import io.millrace.sandbox.SharedSandbox;
import io.millrace.sandbox.gitlab.Checksum;
import io.millrace.sandbox.gitlab.GitLab;
import io.millrace.sandbox.job.TestPipeline;
import io.millrace.sandbox.launch.MillraceProcess;
import io.millrace.sandbox.servers.ClickHouseServer;
import io.millrace.sandbox.servers.Loopback;
import io.millrace.sandbox.servers.PostgresDatabase;
import io.millrace.sandbox.servers.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** ClickHouse with {@code clickhouse.cluster}. Only a {@code clickhouse} binary can replicate. */
class ReplicationTest {
  private static final String REPLICA =
      "<replica><host>" + Loopback.HOST + "</host><port>%d</port></replica>";

  @TempDir Path dir;

  private ClickHouseServer server(String name, String config) throws IOException {
    Files.writeString(
        Files.createDirectories(dir.resolve(name).resolve("config.d")).resolve("cluster.xml"),
        "<clickhouse>" + config + "</clickhouse>");
    return new ClickHouseServer(dir.resolve(name));
  }

  private Pipeline pipeline(ClickHouseServer server, PostgresDatabase source, String cluster)
      throws IOException {
    String text =
        Files.readString(Path.of("../examples/gitlab.yaml"))
            .replace("database: analytics", "database: analytics\n  cluster: " + cluster);
    return PipelineFile.read(
        Files.writeString(dir.resolve("pipeline.yaml"), text), env(server, source));
  }

  private static Map<String, String> env(ClickHouseServer server, PostgresDatabase source) {
    Map<String, String> env = new HashMap<>(source.env());
    env.putAll(server.env());
    return env;
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "ReplicatedMergeTree('/clickhouse/tables/{uuid}/{shard}', '{replica}') ORDER BY a | MergeTree ORDER BY a",
        "SharedReplacingMergeTree('/a\\'b', '{replica}', _version, _deleted) ORDER BY a | ReplacingMergeTree(_version, _deleted) ORDER BY a",
        "ReplacingMergeTree(_version, _deleted) ORDER BY a | ReplacingMergeTree(_version, _deleted) ORDER BY a"
      })
  void aReplicatedOrCloudEngineCountsAsItsPlainOne(String stored, String plain) {
    assertThat(ClickHouseSql.withoutReplication(stored)).isEqualTo(plain);
  }

  @Test
  void aClusterMustExistAndHaveOneShardAndItsStatementsParse() throws Exception {
    String shard = "<shard>" + REPLICA.formatted(Loopback.freePort()) + "</shard>";
    PostgresDatabase source = SharedSandbox.postgres().createDatabase("shards");
    GitLab.create(source, 3, 1);
    try (ClickHouseServer server =
        server(
            "only",
            "<remote_servers><single>%1$s</single><sharded>%1$s%1$s</sharded></remote_servers>"
                .formatted(shard))) {
      server.start();
      assertThatThrownBy(() -> Preflight.check(pipeline(server, source, "sharded")))
          .hasMessageContaining("has 2 shards");
      assertThatThrownBy(() -> Preflight.check(pipeline(server, source, "singel")))
          .hasMessageContaining("no cluster")
          .hasMessageContaining("single");

      Preflight.check(pipeline(server, source, "single"));
      List<String> statements = Blueprint.of(pipeline(server, source, "single")).clickhouse();
      assertThat(statements)
          .allMatch(each -> each.contains(" ON CLUSTER `single`"))
          .filteredOn(each -> each.startsWith("CREATE TABLE"))
          .isNotEmpty()
          .allMatch(each -> each.contains("ENGINE = Replicated"));
      statements.forEach(each -> server.database("system").execute("EXPLAIN AST " + each));
    } finally {
      SharedSandbox.postgres().dropDatabase(source);
    }
  }

  @Test
  void theJobGoesOnAtAnotherReplica() throws Exception {
    assumeTrue(ClickHouseServer.binaryOnPath().isPresent());
    List<ClickHouseServer> replicas = twoReplicas();
    PostgresDatabase source = SharedSandbox.postgres().createDatabase("replicas");
    GitLab gitLab = GitLab.create(source, 50, 200);
    try {
      Sandbox.start(List.copyOf(replicas));
      for (ClickHouseServer replica : replicas) {
        gitLab.addEvents(10_000);
        pipeline(replica, source, "pair");
        try (var job =
            new MillraceProcess(
                dir.resolve("pipeline.yaml"),
                env(replica, source),
                dir.resolve("state"),
                dir.resolve("job.log"))) {
          job.awaitCaughtUp(TestPipeline.LIMIT);
          gitLab.transfer(10 + replicas.indexOf(replica), 1);
          job.awaitCaughtUp(TestPipeline.LIMIT);
        }
        for (ClickHouseServer reader : replicas) {
          assertThat(
                  Checksum.of(
                      reader.database("analytics"), "events final", Checksum.EVENT_WITH_PATH))
              .isEqualTo(Checksum.of(source, "events_with_paths", Checksum.EVENT_WITH_PATH));
        }
      }
    } finally {
      replicas.forEach(ClickHouseServer::kill);
      SharedSandbox.postgres().dropDatabase(source);
    }
  }

  /** The first also runs ClickHouse Keeper. */
  private List<ClickHouseServer> twoReplicas() throws IOException {
    int[] ports = {Loopback.freePort(), Loopback.freePort()};
    int keeper = Loopback.freePort();
    String each =
        """
        <tcp_port>%%d</tcp_port><interserver_http_port>%%d</interserver_http_port>
        <interserver_http_host>%1$s</interserver_http_host><interserver_listen_host>%1$s</interserver_listen_host>
        <macros><shard>1</shard><replica>%%s</replica></macros>
        <zookeeper><node><host>%1$s</host><port>%2$d</port></node></zookeeper>
        <distributed_ddl><path>/ddl</path></distributed_ddl>
        <remote_servers><pair><shard>%3$s</shard></pair></remote_servers>
        """
            .formatted(
                Loopback.HOST, keeper, REPLICA.formatted(ports[0]) + REPLICA.formatted(ports[1]));
    String withKeeper =
        """
        <keeper_server><tcp_port>%d</tcp_port><server_id>1</server_id><raft_configuration>
        <server><id>1</id><hostname>%s</hostname><port>%d</port></server></raft_configuration></keeper_server>
        """
            .formatted(keeper, Loopback.HOST, Loopback.freePort());
    return List.of(
        server("first", each.formatted(ports[0], Loopback.freePort(), "first") + withKeeper),
        server("second", each.formatted(ports[1], Loopback.freePort(), "second")));
  }
}
