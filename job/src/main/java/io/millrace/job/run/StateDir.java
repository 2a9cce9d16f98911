package io.millrace.job.run;

import io.millrace.connectors.row.Refusal;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.flink.util.FileUtils;

/** The folder of an embedded job: its checkpoints, its savepoints, and its scratch files. */
public final class StateDir implements AutoCloseable {
  public static final String METADATA = "_metadata";

  private final Path root;
  private final FileChannel lock;

  /** Creates the folder if need be, for its owner alone: state holds the tables' rows. */
  public StateDir(Path root) throws IOException {
    this.root = root.toAbsolutePath();
    if (!Files.isDirectory(this.root)) {
      Files.createDirectories(this.root);
      Files.setPosixFilePermissions(
          this.root, java.nio.file.attribute.PosixFilePermissions.fromString("rwx------"));
    }
    lock =
        FileChannel.open(
            this.root.resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
    if (lock.tryLock() == null) {
      lock.close();
      throw new Refusal(
          "Another `millrace run` is using "
              + root
              + ". Stop it, or give this one another --state-dir.");
    }
    FileUtils.deleteDirectory(scratch().toFile());
    for (Path folder : List.of(checkpoints(), savepoints(), scratch())) {
      Files.createDirectories(folder);
    }
  }

  public Path checkpoints() {
    return root.resolve("checkpoints");
  }

  public Path savepoints() {
    return root.resolve("savepoints");
  }

  Path scratch() {
    return root.resolve("flink-scratch");
  }

  /** The checkpoint or savepoint that was completed last. */
  public Optional<Path> newest() throws IOException {
    return Stream.concat(completedIn(checkpoints()).stream(), completedIn(savepoints()).stream())
        .max(Comparator.comparingLong(folder -> folder.resolve(METADATA).toFile().lastModified()));
  }

  /** Flink writes the metadata last, and renames it into place. */
  public static boolean isComplete(Path folder) {
    return Files.isRegularFile(folder.resolve(METADATA));
  }

  private static List<Path> completedIn(Path folder) throws IOException {
    try (Stream<Path> found = Files.find(folder, 2, (path, attributes) -> isComplete(path))) {
      return found.toList();
    }
  }

  /** Deletes the checkpoints of every run but one. */
  void dropCheckpointsExcept(String job) throws IOException {
    try (Stream<Path> runs = Files.list(checkpoints())) {
      for (Path run : runs.filter(each -> !each.endsWith(job)).toList()) {
        FileUtils.deleteDirectory(run.toFile());
      }
    }
  }

  @Override
  public void close() throws IOException {
    lock.close();
  }
}
