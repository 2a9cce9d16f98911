package io.millrace.sandbox.bench.postgres;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.millrace.sandbox.bench.method.Bench;
import io.millrace.sandbox.launch.MillraceProcess;
import io.millrace.sandbox.servers.Resources;
import java.io.File;
import java.util.HashMap;
import java.util.Map;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Millrace, in a JVM of its own. */
final class MillraceCopy extends Replicator {
  private final String pipeline;
  private @Nullable MillraceProcess job;

  MillraceCopy(Bench bench, Source source, Layout layout, String checkpointInterval) {
    super("millrace", bench, source, layout);
    String tables =
        layout == Layout.PATHS
            ? Resources.text(getClass(), "paths.yaml")
            : layout.tables().stream()
                .map(table -> "  %1$s: {postgres: %1$s}\n".formatted(table.name()))
                .collect(joining("", "tables:\n", ""));
    pipeline =
        Resources.text(getClass(), "connections.yaml").formatted(target.name(), checkpointInterval)
            + tables;
  }

  @Override
  void start() {
    job = startMillrace(pipeline, source.database().env());
  }

  /** A readable tail is not enough here, since a row may still be due a move. */
  @Override
  void awaitCaughtUp() {
    requireNonNull(job).awaitCaughtUp(Bench.PATIENCE);
  }

  @Override
  void await(String goal, BooleanSupplier reached) {
    requireNonNull(job).process().await(goal, Bench.PATIENCE, POLL, reached);
  }

  void kill() {
    requireNonNull(job).close();
  }

  /** The size of each file that the running job's checkpoints share. */
  Map<File, Long> checkpointFiles() {
    Map<File, Long> sizes = new HashMap<>();
    com.google.common.io.Files.fileTraverser()
        .breadthFirst(dir.resolve("state/checkpoints").toFile())
        .forEach(file -> sizes.put(file, file.length()));
    return sizes;
  }

  void verify() {
    requireNonNull(job).verify(bench.logs().resolve(target.name() + "-verify.log"));
  }

  @Override
  void stop() {
    requireNonNull(job).stop();
  }
}
