package io.millrace.sandbox.ops;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.contentOf;

import io.millrace.sandbox.SharedSandbox;
import io.millrace.sandbox.job.TestPipeline;
import io.millrace.sandbox.kafka.Topics;
import io.millrace.sandbox.launch.Jvm;
import io.millrace.sandbox.servers.ChildProcess;
import io.millrace.sandbox.servers.ClickHouseDatabase;
import io.millrace.sandbox.servers.PostgresDatabase;
import java.io.File;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The example job, compiled and run without the modules {@code job} and {@code sandbox}. */
class ConnectorsExampleTest {
  @TempDir Path dir;

  @Test
  void mirrorsATableAndPrintsTheRowsOfBothSources() throws Exception {
    String classPath =
        Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
            .filter(entry -> !entry.matches(".*/(job|sandbox)/target/.*|.*/millrace-job.*"))
            .collect(joining(File.pathSeparator, dir + File.pathSeparator, ""));
    assertThat(
            ToolProvider.getSystemJavaCompiler()
                .run(
                    null,
                    null,
                    null,
                    "-proc:none",
                    "-cp",
                    classPath,
                    "-d",
                    dir.toString(),
                    Page.ROOT.resolve("examples/connectors/OrdersJob.java").toString()))
        .isZero();
    PostgresDatabase source = SharedSandbox.postgres().createDatabase("orders");
    ClickHouseDatabase target = SharedSandbox.clickHouse().database("orders_job");
    source.execute(
        "create table orders (id int primary key, item text); insert into orders values (1, 'tea'), (2, 'jam')");
    Topics.send("refunds", "{'order': {'id': 2}}");
    List<String> words = new ArrayList<>(Jvm.forJob());
    words.addAll(
        List.of("-Xmx1g", "-XX:TieredStopAtLevel=1", "-XX:ActiveProcessorCount=2", "OrdersJob"));
    ProcessBuilder command = ChildProcess.java(words);
    command.environment().put("CLASSPATH", classPath);
    Stream.of(source.env(), SharedSandbox.kafka().env(), SharedSandbox.clickHouse().env())
        .forEach(command.environment()::putAll);

    try (ChildProcess job = ChildProcess.start("The example", command, dir.resolve("log"))) {
      awaitPrinted(job, "orders {id=2, item=jam}");
      source.execute("delete from orders where id = 2");
      awaitPrinted(job, "orders deleted {id=2");
      awaitPrinted(job, "refunds {order_id=2}");
      job.await(
          "the copy",
          TestPipeline.LIMIT,
          Duration.ofMillis(100),
          () ->
              target
                  .rows("select id, item from orders final")
                  .equals(List.of(List.of("1", "tea"))));
    } finally {
      SharedSandbox.postgres().dropDatabase(source);
      SharedSandbox.clickHouse().dropDatabase(target);
    }
  }

  private static void awaitPrinted(ChildProcess job, String line) {
    job.await(
        line,
        TestPipeline.LIMIT,
        Duration.ofMillis(100),
        () -> contentOf(job.log().toFile()).contains(line));
  }
}
