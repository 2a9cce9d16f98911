package io.millrace.job.status;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Sets;
import io.millrace.connectors.clickhouse.server.LedgerRow;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Measures lag as {@code wait} would feel it. A probe notes how far the sources are at one time. A
 * table that has reached the newest lags by as long as that took, and any other by the age of the
 * last that it reached.
 */
final class Lags {
  private static final int MOST_PROBES = 256;

  private final List<Probe> probes = new ArrayList<>();
  private final Map<String, Long> completeAt = new HashMap<>();
  private final Map<String, Long> took = new HashMap<>();
  private Set<String> tables = Set.of();

  private record Probe(long at, Map<String, Map<String, Long>> positions) {}

  /** An earlier run knew this of a table, so a restart hides no backlog. */
  void recall(String table, long wasCompleteAt) {
    completeAt.put(table, wasCompleteAt);
  }

  void probe(long now, Map<String, Map<String, Long>> positions) {
    if (probes.size() == MOST_PROBES) {
      // However long a backlog lasts, it stays covered, with wider gaps.
      IntStream.range(1, MOST_PROBES / 2 + 1).forEach(index -> probes.remove(index));
    }
    probes.add(new Probe(now, positions));
    expect(now, positions.keySet());
  }

  /** The sources could not be asked, so no table is known to be up to date. */
  void probeFailed(long now, Collection<String> declared) {
    expect(now, Sets.union(tables, Set.copyOf(declared)));
    probes.clear();
  }

  private void expect(long now, Set<String> names) {
    tables = Set.copyOf(names);
    tables.forEach(table -> completeAt.putIfAbsent(table, now));
    took.clear();
  }

  /** Takes the ledger, and tells whether every table has reached the newest probe. */
  boolean observe(long now, Map<String, LedgerRow> ledger) {
    for (String table : Sets.difference(tables, took.keySet()).immutableCopy()) {
      LedgerRow row = ledger.get(table);
      for (int i = probes.size() - 1; row != null && i >= 0; i--) {
        Probe probe = probes.get(i);
        Map<String, Long> wanted = probe.positions().get(table);
        if (wanted != null && row.hasReached(wanted)) {
          completeAt.put(table, probe.at());
          if (i == probes.size() - 1) {
            took.put(table, now - probe.at());
          }
          break;
        }
      }
    }
    boolean allArrived = took.size() == tables.size();
    if (allArrived) {
      probes.clear();
    }
    return allArrived;
  }

  /** In seconds, for each table. */
  Map<String, Double> at(long now) {
    return tables.stream()
        .collect(
            Collectors.toMap(
                table -> table,
                table ->
                    took.getOrDefault(table, now - requireNonNull(completeAt.get(table)))
                        / 1000.0));
  }
}
