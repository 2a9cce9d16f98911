package io.millrace.sandbox.bench.postgres;

import static java.util.Objects.requireNonNull;

import io.millrace.sandbox.bench.method.Bench;
import io.millrace.sandbox.bench.method.Contender;
import io.millrace.sandbox.bench.method.Run;
import io.millrace.sandbox.bench.postgres.Backlog.Reader;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * Decides who reads which backlog, for workloads that differ only in their layout. Writing one
 * takes longer than reading it, so it serves every chosen run that is given as many changes.
 */
final class Backlogs {
  private final int transactionSize;
  private final Map<String, Layout> workloads;

  /** Each gives its reader's runs, or throws what ended them. */
  private final Map<Reader, Supplier<List<Run>>> outcomes = new HashMap<>();

  Backlogs(int transactionSize, Map<String, Layout> workloads) {
    this.transactionSize = transactionSize;
    this.workloads = workloads;
  }

  int transactionSize() {
    return transactionSize;
  }

  Layout layoutOf(String workload) {
    return requireNonNull(workloads.get(workload));
  }

  /** The time of each of a reader's runs. */
  List<Run> time(Reader reader, long changes, Predicate<Contender> givenAsMany, Bench bench) {
    if (reader.tool() == Contender.PEER) {
      // Its server is paused while it waits, so nothing else can wait or run beside it.
      return bench.repeat(() ->
          new Backlog(bench, List.of(reader), changes, transactionSize).time(reader).getFirst());
    }
    if (changes == 0) {
      return new Backlog(bench, Collections.nCopies(bench.runs(), reader), 0, transactionSize)
          .time(reader);
    }
    if (!outcomes.containsKey(reader)) {
      timeAll(readers(givenAsMany, bench), changes, bench);
    }
    return requireNonNull(outcomes.get(reader)).get();
  }

  /** None is put off: it would also have to read all the WAL that other tools' runs write. */
  private void timeAll(List<Reader> readers, long changes, Bench bench) {
    var backlog = new Backlog(bench, readers, changes, transactionSize);
    for (Reader reader : new LinkedHashSet<>(readers)) {
      try {
        List<Run> runs = backlog.time(reader);
        outcomes.put(reader, () -> runs);
      } catch (RuntimeException e) {
        outcomes.put(
            reader,
            () -> {
              throw e;
            });
      }
    }
  }

  private List<Reader> readers(Predicate<Contender> givenAsMany, Bench bench) {
    List<Reader> readers = new ArrayList<>();
    workloads.forEach((workload, layout) -> {
      for (Contender tool : Contender.values()) {
        if (tool != Contender.PEER
            && givenAsMany.test(tool)
            && bench.chosen().test(workload, tool)) {
          readers.addAll(Collections.nCopies(bench.runs(), Reader.of(tool, layout)));
        }
      }
    });
    return readers;
  }
}
