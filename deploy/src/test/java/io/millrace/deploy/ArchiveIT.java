package io.millrace.deploy;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The archive, unpacked into a folder with a space in its name and run through a link. */
class ArchiveIT {
  private static final String NAME = System.getProperty("archive.name");

  @TempDir static Path dir;
  private static Path unpacked;

  private record Outcome(int status, String output) {}

  @BeforeAll
  static void unpack() throws Exception {
    unpacked = Files.createDirectory(dir.resolve("local programs"));
    String archive = Path.of("target", NAME + ".tar.gz").toAbsolutePath().toString();
    assertThat(run("tar", "-xzf", archive, "-C", unpacked.toString()).status()).isZero();
    Files.createSymbolicLink(dir.resolve("millrace"), unpacked.resolve(NAME + "/bin/millrace"));
  }

  @Test
  void holdsOneFolder() {
    assertThat(unpacked.toFile().list()).containsExactly(NAME);
    assertThat(unpacked.resolve(NAME).toFile().list())
        .containsExactlyInAnyOrder("LICENSE", "bin", "conf", "lib", "millrace-job.jar");
  }

  @Test
  void offersTheCommandsThatNeedNoSandbox() throws Exception {
    Outcome help = run("./millrace", "--help");

    assertThat(help.status()).isZero();
    assertThat(help.output())
        .containsPattern("(?m)^  run ")
        .containsPattern("(?m)^  wait ")
        .doesNotContainPattern("(?m)^  (demo|sandbox|bench) ");
  }

  @Test
  void namesTheLineOfAMistakeInAPipelineFile() throws Exception {
    Files.writeString(dir.resolve("wrong.yaml"), "name: wrong\ntabels: {}\n");

    Outcome outcome = run("./millrace", "run", "wrong.yaml", "--state-dir", "state");

    assertThat(outcome.status()).isEqualTo(2);
    assertThat(outcome.output()).startsWith("wrong.yaml:2:");
  }

  @Test
  void asksForALaterJavaThanOneThatIsTooOld() throws Exception {
    Path bin = Files.createDirectories(dir.resolve("old java/bin"));
    assertThat(Files.createFile(bin.resolve("java")).toFile().setExecutable(true)).isTrue();
    Files.writeString(bin.resolveSibling("release"), "JAVA_VERSION=\"21.0.4\"\n");

    Outcome outcome = run("env", "JAVA_HOME=" + bin.getParent(), "./millrace", "--help");

    assertThat(outcome.status()).isEqualTo(1);
    assertThat(outcome.output()).contains("too old", "Java 25");
  }

  private static Outcome run(String... command) throws IOException, InterruptedException {
    var builder = new ProcessBuilder(command).directory(dir.toFile()).redirectErrorStream(true);
    builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
    Process process = builder.start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    return new Outcome(process.waitFor(), output);
  }
}
