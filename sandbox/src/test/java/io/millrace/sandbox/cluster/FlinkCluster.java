package io.millrace.sandbox.cluster;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.millrace.sandbox.job.TestPipeline;
import io.millrace.sandbox.launch.Jvm;
import io.millrace.sandbox.servers.ChildProcess;
import io.millrace.sandbox.servers.Loopback;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * A standalone session cluster on loopback, each part a process with only Flink on its class path.
 * {@code -Dflink.lib=DIR} takes Flink from a distribution's {@code lib}, instead of from Maven.
 */
final class FlinkCluster implements AutoCloseable {
  private static final Duration POLL = Duration.ofMillis(100);

  /** What a distribution's scripts would work out for a TaskManager. */
  private static final String SETTINGS =
      """
      jobmanager.rpc.address: %1$s
      jobmanager.bind-host: %1$s
      jobmanager.rpc.port: %2$d
      rest.address: %1$s
      rest.bind-address: %1$s
      rest.port: %3$d
      taskmanager.host: %1$s
      taskmanager.bind-host: %1$s
      io.tmp.dirs: %4$s
      web.tmpdir: %4$s
      execution.checkpointing.dir: file://%4$s/checkpoints
      execution.checkpointing.savepoint-dir: file://%4$s/savepoints
      heartbeat.interval: 1s
      taskmanager.numberOfTaskSlots: 2
      taskmanager.cpu.cores: 1
      taskmanager.memory.task.heap.size: 512m
      taskmanager.memory.task.off-heap.size: 0m
      taskmanager.memory.framework.heap.size: 128m
      taskmanager.memory.framework.off-heap.size: 128m
      taskmanager.memory.managed.size: 256m
      taskmanager.memory.network.min: 64m
      taskmanager.memory.network.max: 64m
      taskmanager.memory.jvm-metaspace.size: 256m
      taskmanager.memory.jvm-overhead.min: 192m
      taskmanager.memory.jvm-overhead.max: 192m
      """;

  private final Path dir;
  private final Map<String, String> env;
  private final int restPort = Loopback.freePort();
  private final List<ChildProcess> processes = new ArrayList<>();

  FlinkCluster(Path dir, Map<String, String> env) throws IOException {
    this.dir = Files.createDirectories(dir);
    this.env = env;
    Files.writeString(
        dir.resolve("config.yaml"),
        SETTINGS.formatted(Loopback.HOST, Loopback.freePort(), restPort, dir));
    Files.writeString(
        dir.resolve("log4j2.properties"),
        """
        rootLogger.level = INFO
        rootLogger.appenderRef.out.ref = out
        appender.out.type = Console
        appender.out.name = out
        """);
    start(
        "org.apache.flink.runtime.entrypoint.StandaloneSessionClusterEntrypoint",
        "--configDir",
        dir.toString());
  }

  ChildProcess startTaskManager() throws IOException {
    return start(
        "org.apache.flink.runtime.taskexecutor.TaskManagerRunner", "--configDir", dir.toString());
  }

  /** Runs {@code flink} with these arguments, and returns what it printed. */
  String flink(String... arguments) throws IOException {
    ChildProcess client = start("org.apache.flink.client.cli.CliFrontend", arguments);
    client.awaitSuccess();
    return Files.readString(client.log());
  }

  /** Polls the REST interface, which the web page reads, until an answer passes. */
  JsonNode await(String path, Predicate<JsonNode> passes) {
    processes
        .get(0)
        .await(path, TestPipeline.LIMIT, POLL, () -> get(path).filter(passes).isPresent());
    return get(path).orElseThrow();
  }

  private Optional<JsonNode> get(String path) {
    try (InputStream in =
        URI.create("http://" + Loopback.HOST + ":" + restPort + path).toURL().openStream()) {
      return Optional.of(new ObjectMapper().readTree(in));
    } catch (IOException notYet) {
      return Optional.empty();
    }
  }

  private ChildProcess start(String main, String... arguments) throws IOException {
    ProcessBuilder command = ChildProcess.java(Jvm.forJob());
    command
        .command()
        .addAll(
            List.of(
                "-Xmx640m",
                "-XX:TieredStopAtLevel=1",
                "-Dlog4j2.configurationFile=" + dir.resolve("log4j2.properties"),
                main));
    command.command().addAll(List.of(arguments));
    command.environment().putAll(env);
    command.environment().put("CLASSPATH", classPath());
    command.environment().put("FLINK_CONF_DIR", dir.toString());
    processes.add(ChildProcess.start(main, command, dir.resolve(processes.size() + ".log")));
    return processes.get(processes.size() - 1);
  }

  private static String classPath() throws IOException {
    String lib = System.getProperty("flink.lib");
    return lib == null
        ? Files.readString(Path.of("../target/flink.classpath")).strip()
        : lib + "/*";
  }

  @Override
  public void close() {
    processes.forEach(ChildProcess::kill);
  }
}
