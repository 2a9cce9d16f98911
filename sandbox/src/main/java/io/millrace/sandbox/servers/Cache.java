package io.millrace.sandbox.servers;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.flink.util.FileUtils;

/** A folder of programs that are installed once, whole or not at all, by whoever comes first. */
record Cache(Path root) {
  /** Fills an empty folder. */
  interface Installer {
    void install(Path folder, Path log) throws IOException;
  }

  // A file lock shuts out other processes, but not other threads.
  private static final Map<Path, Object> MONITORS = new ConcurrentHashMap<>();

  static Cache ofUser() {
    String home = System.getenv().getOrDefault("HOME", System.getProperty("user.home"));
    return new Cache(
        Path.of(System.getenv().getOrDefault("XDG_CACHE_HOME", home + "/.cache"), "millrace"));
  }

  /** A cache that root writes and every user reads. */
  static Cache ofSystem() throws IOException {
    Path root = Files.createDirectories(Path.of("/var/cache/millrace"));
    return new Cache(openToAll(root));
  }

  Path get(String name, Installer installer) throws IOException {
    Path installed = root.resolve(name);
    if (Files.isDirectory(installed)) {
      return installed;
    }
    Files.createDirectories(root);
    synchronized (MONITORS.computeIfAbsent(installed, path -> new Object())) {
      try (FileChannel lock =
          FileChannel.open(
              root.resolve(name + ".lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
        lock.lock();
        if (!Files.isDirectory(installed)) {
          Path partial = root.resolve(name + ".partial");
          FileUtils.deleteDirectory(partial.toFile());
          installer.install(Files.createDirectory(partial), root.resolve(name + ".log"));
          Files.move(openToAll(partial), installed, StandardCopyOption.ATOMIC_MOVE);
        }
      }
    }
    return installed;
  }

  private static Path openToAll(Path folder) throws IOException {
    return Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxr-xr-x"));
  }
}
