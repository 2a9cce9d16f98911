package io.millrace.sandbox.bench.postgres;

import static java.util.Objects.requireNonNull;

import io.millrace.sandbox.bench.method.Bench;
import io.millrace.sandbox.bench.method.Contender;
import io.millrace.sandbox.bench.method.Run;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** One stretch of WAL, and the followers that were stopped before it, each on a slot of its own. */
final class Backlog {
  static final int TRANSACTIONS_IN_A_ROUND = 10;

  private static final int PROJECTS = 30_000;

  private final Source source;
  private final Map<Reader, List<Follower>> stopped = new HashMap<>();

  /** A tool, and what it builds. */
  record Reader(Contender tool, Layout layout) {
    /** The peer cannot add paths. */
    static Reader of(Contender tool, Layout wanted) {
      return new Reader(tool, tool == Contender.PEER ? Layout.MIRROR : wanted);
    }
  }

  /** Stops a follower for each item of the list, and then writes the changes. */
  Backlog(Bench bench, List<Reader> readers, long changes, int transactionSize) {
    source = new Source(bench, bench.scaled(PROJECTS), 0);
    // A backlog opens with an update that changes nothing, and ends with a tail.
    long inWal = 1 + changes + Source.TAIL;
    try {
      // A tool adds a tail before it stops. The limits count their changes, so they come last.
      for (Reader reader : readers.stream().sorted(Comparator.comparing(Reader::tool)).toList()) {
        Follower follower =
            reader.tool() == Contender.LIMIT
                ? new WalLimit(bench, source, reader.layout(), inWal)
                : Replicator.of(reader.tool(), bench, source, reader.layout());
        stopped.computeIfAbsent(reader, _ -> new ArrayList<>()).add(follower);
        follower.stopAtEndOfWal();
      }
      long rounds = changes / TRANSACTIONS_IN_A_ROUND / transactionSize;
      source.write("call write_backlog(%s, %s)".formatted(rounds, transactionSize));
    } catch (RuntimeException e) {
      stopped.values().forEach(followers -> followers.forEach(Follower::close));
      source.close();
      throw e;
    }
  }

  /** Lets a reader's followers catch up, one at a time. The source goes with the last reader. */
  List<Run> time(Reader reader) {
    List<Follower> followers = requireNonNull(stopped.remove(reader));
    List<Run> runs = new ArrayList<>();
    try {
      while (!followers.isEmpty()) {
        try (Follower follower = followers.remove(0)) {
          runs.add(follower.timeAndCheck());
        }
      }
      return runs;
    } finally {
      followers.forEach(Follower::close);
      source.dropReadyBlocks();
      if (stopped.isEmpty()) {
        source.close();
      }
    }
  }
}
