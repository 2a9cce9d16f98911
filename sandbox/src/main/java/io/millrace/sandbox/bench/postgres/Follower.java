package io.millrace.sandbox.bench.postgres;

import io.millrace.sandbox.bench.method.Bench;

/** A copy that can be left behind by its source, and then catches up from the WAL. */
abstract class Follower extends Copy {
  Follower(String tool, Bench bench, Source source, Layout layout) {
    super(tool, bench, source, layout);
  }

  /** Brings the tool to the end of the WAL and stops it there. The next run goes on from there. */
  abstract void stopAtEndOfWal();
}
