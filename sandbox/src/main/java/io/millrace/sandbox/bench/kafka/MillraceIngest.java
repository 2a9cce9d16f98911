package io.millrace.sandbox.bench.kafka;

import io.millrace.sandbox.bench.method.Bench;
import io.millrace.sandbox.launch.MillraceProcess;
import io.millrace.sandbox.servers.Resources;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.apache.flink.util.FileUtils;
import org.jspecify.annotations.Nullable;

/** Millrace, in a JVM of its own. */
final class MillraceIngest extends Ingest {
  private final Path dir;
  private final Path pipeline;
  private @Nullable MillraceProcess job;

  MillraceIngest(Bench bench, Topic topic, Mode mode) {
    super("millrace", bench, topic, mode);
    dir = bench.newFolder(target.name());
    pipeline = dir.resolve("pipeline.yaml");
  }

  @Override
  void prepare() {
    String rule =
        switch (mode) {
          case APPEND -> "mode: append";
          case DEDUP -> "mode: dedup\n    key: [uuid]";
          case UPSERT -> "mode: upsert\n    key: [uuid]\n    compare: revision";
        };
    try {
      Files.writeString(
          pipeline, Resources.text(getClass(), "clicks.yaml").formatted(target.name(), rule));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  void run() {
    Map<String, String> env = new HashMap<>(topic.env());
    env.putAll(bench.sandbox().clickHouse().env());
    Path log = bench.logs().resolve(target.name() + ".log");
    job = new MillraceProcess(pipeline, env, dir.resolve("state"), log);
    job.awaitCaughtUp(Bench.PATIENCE);
  }

  @Override
  void end() {
    if (job != null) {
      job.close();
    }
    FileUtils.deleteDirectoryQuietly(dir.toFile());
  }
}
