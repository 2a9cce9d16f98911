package io.millrace.sandbox.cluster;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.job.cli.Waiter;
import io.millrace.job.pipeline.PipelineFile;
import io.millrace.sandbox.SharedSandbox;
import io.millrace.sandbox.gitlab.Checksum;
import io.millrace.sandbox.gitlab.GitLab;
import io.millrace.sandbox.job.TestPipeline;
import io.millrace.sandbox.servers.ChildProcess;
import io.millrace.sandbox.servers.ClickHouseDatabase;
import io.millrace.sandbox.servers.PostgresDatabase;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.commons.io.FileUtils;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The job jar on a JobManager and two TaskManagers, through Flink's own command line. */
class ClusterIT {
  private static final String JAR =
      Path.of("../job/target/millrace-job.jar").toAbsolutePath().toString();

  @TempDir Path dir;
  private final PostgresDatabase source = SharedSandbox.postgres().createDatabase("cluster");
  private final ClickHouseDatabase target = SharedSandbox.clickHouse().database("analytics");
  private final Map<String, String> env = new HashMap<>(source.env());
  private final GitLab gitLab = GitLab.create(source, 50, 200);
  private Path file;
  private int sent;

  @Test
  void aKilledTaskManagerAndARescaleLoseAndDoubleNothing() throws Exception {
    env.putAll(SharedSandbox.clickHouse().env());
    env.putAll(SharedSandbox.kafka().env());
    file =
        Files.writeString(
            dir.resolve("pipeline.yaml"),
            Files.readString(Path.of("../examples/gitlab.yaml"))
                + """
                  numbers: {kafka: cluster, columns: {n: Int32}}
                kafka: {bootstrap-servers: "${KAFKA_BOOTSTRAP_SERVERS}"}
                """);
    try (var cluster = new FlinkCluster(dir.resolve("flink"), env)) {
      ChildProcess doomed = cluster.startTaskManager();
      cluster.startTaskManager();
      write();
      cluster.await("/overview", overview -> overview.path("slots-total").asInt() == 4);
      String job =
          "/jobs/"
              + find("JobID (\\w+)", cluster.flink("run", "-d", "-p", "3", JAR, file.toString()));
      assertEqual();

      write();
      doomed.kill();
      cluster.startTaskManager();
      write();
      assertEqual();
      cluster.await(
          job + "/checkpoints", checkpoints -> checkpoints.at("/counts/restored").asInt() > 0);
      for (String page : List.of("", "/config", "/plan", "/exceptions", "/jobmanager/config")) {
        assertThat(cluster.await(job + page, any -> true).toString())
            .doesNotContain(source.password());
      }

      write();
      String savepoint =
          find(
              "Path: (\\S+)",
              cluster.flink("stop", "--type", "native", job.substring("/jobs/".length())));
      write();
      job =
          "/jobs/"
              + find(
                  "JobID (\\w+)",
                  cluster.flink("run", "-d", "-p", "2", "-s", savepoint, JAR, file.toString()));
      assertEqual();
      assertThat(cluster.await(job, any -> true).get("vertices").findValuesAsText("parallelism"))
          .contains("2")
          .doesNotContain("3");
      assertNoFileHolds(source.password());
    }
  }

  private void write() {
    gitLab.addEvents(20_000);
    gitLab.transfer(10 + sent / 1000, 1 + sent / 1000 % 3);
    try (var producer = SharedSandbox.kafka().producer()) {
      for (int end = sent + 1000; sent < end; sent++) {
        producer.send(new ProducerRecord<>("cluster", "" + sent, "{\"n\": " + sent + "}"));
      }
    }
  }

  private void assertEqual() throws InterruptedException {
    Waiter.await(PipelineFile.read(file, env), TestPipeline.LIMIT);
    assertThat(Checksum.of(target, "events final", Checksum.EVENT_WITH_PATH))
        .isEqualTo(Checksum.of(source, "events_with_paths", Checksum.EVENT_WITH_PATH));
    assertThat(target.rows("select count(), uniqExact(n) from numbers"))
        .containsExactly(List.of("" + sent, "" + sent));
  }

  /** Logs and the savepoint. Other files come and go while the job runs. */
  private void assertNoFileHolds(String secret) throws IOException {
    Collection<File> files =
        FileUtils.listFiles(dir.resolve("flink/savepoints").toFile(), null, true);
    files.addAll(FileUtils.listFiles(dir.resolve("flink").toFile(), new String[] {"log"}, false));
    for (File each : files) {
      assertThat(Files.readString(each.toPath(), ISO_8859_1).contains(secret))
          .as(each + " holds the password")
          .isFalse();
    }
  }

  private static String find(String pattern, String output) {
    return Pattern.compile(pattern)
        .matcher(output)
        .results()
        .findFirst()
        .orElseThrow(() -> new AssertionError(output))
        .group(1);
  }
}
