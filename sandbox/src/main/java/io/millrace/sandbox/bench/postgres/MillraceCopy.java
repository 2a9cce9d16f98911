package io.millrace.sandbox.bench.postgres;

import static java.util.Objects.requireNonNull;

import io.millrace.sandbox.bench.method.Bench;
import io.millrace.sandbox.launch.MillraceProcess;
import io.millrace.sandbox.servers.Resources;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.function.BooleanSupplier;
import org.apache.flink.util.FileUtils;
import org.jspecify.annotations.Nullable;

/** Millrace, in a JVM of its own. */
final class MillraceCopy extends Replicator {
  private final Path dir;
  private final Path pipeline;
  private @Nullable MillraceProcess job;

  MillraceCopy(Bench bench, Source source, Layout layout, String checkpointInterval) {
    super("millrace", bench, source, layout);
    dir = bench.newFolder(target.name());
    String connections =
        Resources.text(getClass(), "connections.yaml").formatted(target.name(), checkpointInterval);
    String tables = Resources.text(getClass(), layout.name().toLowerCase(Locale.ROOT) + ".yaml");
    try {
      pipeline = Files.writeString(dir.resolve("pipeline.yaml"), connections + tables);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  void start() {
    Map<String, String> env = new HashMap<>(source.database().env());
    env.putAll(bench.sandbox().clickHouse().env());
    Path log = bench.logs().resolve(target.name() + ".log");
    job = new MillraceProcess(pipeline, env, dir.resolve("state"), log);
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

  void verify() {
    requireNonNull(job).verify(bench.logs().resolve(target.name() + "-verify.log"));
  }

  @Override
  void stop() {
    requireNonNull(job).stop();
  }

  @Override
  void end() {
    if (job != null) {
      job.close();
    }
    FileUtils.deleteDirectoryQuietly(dir.toFile());
  }
}
