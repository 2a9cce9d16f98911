package io.millrace.sandbox.ops;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.millrace.sandbox.job.Command;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;

/** Chromium, if it is on PATH. A test that needs it is otherwise skipped. */
final class Browser {
  private Browser() {}

  /** The page's markup once its scripts have run. */
  static String render(String url, Path dir) throws IOException, InterruptedException {
    Optional<Path> program =
        Stream.of(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator))
            .map(folder -> Path.of(folder, "chromium"))
            .filter(Files::isExecutable)
            .findFirst();
    assumeTrue(program.isPresent(), "There is no chromium on PATH");
    ProcessBuilder command =
        new ProcessBuilder(
            program.get().toString(),
            "--headless",
            "--disable-gpu",
            "--disable-quic",
            "--no-first-run",
            "--disable-background-networking",
            "--disable-component-update",
            "--disable-sync",
            "--user-data-dir=" + Files.createTempDirectory(dir, "browser"),
            "--virtual-time-budget=3000",
            "--dump-dom",
            url);
    if (System.getProperty("user.name").equals("root")) {
      command.command().add(1, "--no-sandbox");
    }
    return Command.run(command, dir.resolve("browser.log"))
        .output()
        .replaceFirst("(?s).*<body>", "");
  }
}
