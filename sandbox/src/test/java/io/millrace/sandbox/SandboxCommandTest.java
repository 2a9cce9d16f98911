package io.millrace.sandbox;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.sandbox.servers.ChildProcess;
import io.millrace.sandbox.servers.ChildProcess.Signal;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Properties;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(300)
class SandboxCommandTest {
  @TempDir private Path dir;

  @Test
  void aSecondSandboxInTheFolderIsRefusedAndSigtermStopsTheFirst() throws IOException {
    try (ChildProcess first = start("first.log")) {
      List<Integer> ports = awaitPorts(first);

      try (ChildProcess second = start("second.log")) {
        assertThatThrownBy(second::awaitSuccess).hasMessageContaining("status 1");
        assertThat(second.log()).content().contains("Another sandbox is running");
      }
      assertThat(ports).allMatch(SandboxCommandTest::listens);

      assertThat(first.stop(Signal.TERM)).isZero();
      assertThat(ports).noneMatch(SandboxCommandTest::listens);
      assertThat(dir.resolve("env")).doesNotExist();
    }
  }

  @Test
  void noServerOutlivesASandboxThatWasKilled() throws IOException, InterruptedException {
    List<Integer> ports;
    try (ChildProcess sandbox = start("sandbox.log")) {
      ports = awaitPorts(sandbox);
      assertThat(ports).allMatch(SandboxCommandTest::listens);
      sandbox.kill();
    }
    // A server that stayed would run this into the timeout.
    while (ports.stream().anyMatch(SandboxCommandTest::listens)) {
      Thread.sleep(50);
    }
  }

  private ChildProcess start(String log) {
    List<String> command =
        List.of(
            "-XX:TieredStopAtLevel=1", Main.class.getName(), "sandbox", "--dir", dir.toString());
    return ChildProcess.start("sandbox", ChildProcess.java(command), dir.resolve(log));
  }

  private List<Integer> awaitPorts(ChildProcess sandbox) throws IOException {
    Path file = dir.resolve("env");
    sandbox.await("env", Duration.ofMinutes(4), Duration.ofMillis(50), () -> Files.exists(file));
    var env = new Properties();
    try (var reader = Files.newBufferedReader(file)) {
      env.load(reader);
    }
    return Stream.of("PGPORT", "KAFKA_BOOTSTRAP_SERVERS", "CLICKHOUSE_URL")
        .map(key -> Integer.valueOf(env.getProperty(key).replaceAll(".*:", "")))
        .toList();
  }

  private static boolean listens(int port) {
    try (var socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
      return socket.isConnected();
    } catch (IOException e) {
      return false;
    }
  }
}
