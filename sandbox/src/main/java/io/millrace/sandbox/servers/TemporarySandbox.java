package io.millrace.sandbox.servers;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.flink.util.FileUtils;

/** A sandbox in a temporary folder, which goes when this is closed or the JVM exits. */
public final class TemporarySandbox implements AutoCloseable {
  private final Path dir;
  private final Sandbox sandbox;

  public TemporarySandbox() {
    try {
      dir = Files.createTempDirectory("millrace-");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    sandbox = new Sandbox(dir);
    Runtime.getRuntime().addShutdownHook(new Thread(this::close));
  }

  public Path dir() {
    return dir;
  }

  public Sandbox sandbox() {
    return sandbox;
  }

  @Override
  public synchronized void close() {
    sandbox.kill();
    FileUtils.deleteDirectoryQuietly(dir.toFile());
  }
}
