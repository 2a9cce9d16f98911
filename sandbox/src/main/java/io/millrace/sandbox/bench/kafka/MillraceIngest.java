package io.millrace.sandbox.bench.kafka;

import io.millrace.sandbox.bench.method.Bench;
import io.millrace.sandbox.servers.Resources;

/** Millrace, in a JVM of its own. */
final class MillraceIngest extends Ingest {
  MillraceIngest(Bench bench, Topic topic, Mode mode) {
    super("millrace", bench, topic, mode);
  }

  @Override
  protected void run() {
    String rule =
        switch (mode) {
          case APPEND -> "mode: append";
          case DEDUP -> "mode: dedup\n    key: [uuid]";
          case UPSERT -> "mode: upsert\n    key: [uuid]\n    compare: revision";
        };
    startMillrace(
            Resources.text(getClass(), "clicks.yaml").formatted(target.name(), rule), topic.env())
        .awaitCaughtUp(Bench.PATIENCE);
  }
}
