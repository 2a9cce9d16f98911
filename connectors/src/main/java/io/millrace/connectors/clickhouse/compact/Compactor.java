package io.millrace.connectors.clickhouse.compact;

import static java.util.Objects.requireNonNull;

import io.millrace.connectors.clickhouse.server.AlterHistory;
import io.millrace.connectors.clickhouse.server.Catalog;
import io.millrace.connectors.clickhouse.server.ClickHouse;
import io.millrace.connectors.clickhouse.server.ClickHouseSql;
import io.millrace.connectors.clickhouse.server.CompactSql;
import io.millrace.connectors.clickhouse.server.Failure;
import io.millrace.connectors.clickhouse.server.Ledger;
import io.millrace.connectors.clickhouse.server.LedgerRow;
import io.millrace.connectors.clickhouse.server.StoredTable;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * Merges each cold partition to one part, and then drops that part's settled tombstones.
 *
 * <p>It needs no pause in the job. The ledger is read first. All that a settled tombstone hides is
 * in the table by then, so the merge removes it, and whatever comes later is newer. Only a sweep
 * writes old versions later, and those are in other parts.
 */
public final class Compactor {
  private static final Map<String, String> WAIT =
      Map.of("optimize_throw_if_noop", "1", "mutations_sync", "1", "max_execution_time", "0");

  private final ClickHouse clickhouse;
  private final Catalog catalog;
  private final String pipeline;
  private final Duration coldAfter;

  /** The partitions that are one part with nothing to drop. They cause no further statements. */
  private Set<Part> finished = Set.of();

  private record Part(String table, String name) {
    static Part of(Catalog.Partition partition) {
      return new Part(partition.table(), partition.firstPart());
    }
  }

  /** Active parts, and their bytes on disk. */
  public record Size(long parts, long bytes) {
    static Size of(List<Catalog.Partition> partitions) {
      return new Size(
          partitions.stream().mapToLong(Catalog.Partition::parts).sum(),
          partitions.stream().mapToLong(Catalog.Partition::bytes).sum());
    }
  }

  /**
   * What became of one table.
   *
   * @param warm how many partitions were left alone as not cold
   * @param notes why tombstones were kept
   * @param failures what ClickHouse would not do
   */
  public record Outcome(
      String table,
      Size before,
      Size after,
      long warm,
      List<String> notes,
      List<String> failures) {}

  public Compactor(ClickHouse clickhouse, String pipeline, Duration coldAfter) {
    this.clickhouse = clickhouse;
    this.catalog = new Catalog(clickhouse);
    this.pipeline = pipeline;
    this.coldAfter = coldAfter;
  }

  /** Compacts some of the tables that the pipeline has written. */
  public List<Outcome> compact(Predicate<String> wanted) throws SQLException {
    Map<String, LedgerRow> ledger = Ledger.read(clickhouse).of(pipeline);
    List<String> names =
        ledger.keySet().stream().filter(wanted).filter(it -> !ClickHouseSql.isShared(it)).toList();
    Map<String, List<Catalog.Partition>> tables =
        catalog.partitions(names).stream()
            .collect(
                Collectors.groupingBy(Catalog.Partition::table, TreeMap::new, Collectors.toList()));
    Set<Part> nowFinished = new HashSet<>();
    List<Outcome> outcomes = new ArrayList<>();
    for (var table : tables.entrySet()) {
      outcomes.add(
          compact(requireNonNull(ledger.get(table.getKey())), table.getValue(), nowFinished));
    }
    finished = nowFinished;
    return outcomes;
  }

  private Outcome compact(LedgerRow row, List<Catalog.Partition> before, Set<Part> nowFinished)
      throws SQLException {
    List<Catalog.Partition> due = new ArrayList<>();
    long warm = 0;
    for (Catalog.Partition partition : before) {
      if (partition.parts() == 1 && finished.contains(Part.of(partition))) {
        nowFinished.add(Part.of(partition));
      } else if (partition.age().compareTo(coldAfter) < 0) {
        warm++;
      } else {
        due.add(partition);
      }
    }
    List<String> notes = new ArrayList<>();
    List<String> failures = new ArrayList<>();
    StoredTable stored =
        due.isEmpty() ? null : StoredTable.read(clickhouse, row.table()).orElse(null);
    if (stored == null) {
      return new Outcome(row.table(), Size.of(before), Size.of(before), warm, notes, failures);
    }
    boolean replacing = stored.engine().contains("Replacing");
    if (replacing) {
      whyKeepTombstones(row, stored)
          .ifPresent(why -> notes.add("Its tombstones stay, as " + why + "."));
    }
    for (Catalog.Partition partition : due) {
      try {
        if (partition.parts() > 1 || (replacing && !partition.firstIsMerged())) {
          clickhouse.executeLong(new CompactSql(clickhouse.sql(), partition).merge(), WAIT);
        } else if (!replacing || tombstones(partition, Long.MAX_VALUE) == 0) {
          nowFinished.add(Part.of(partition));
          continue;
        }
        if (replacing && notes.isEmpty()) {
          dropTombstones(stored, partition, row.settledUpTo());
        }
      } catch (SQLException e) {
        Failure failure = Failure.of(e);
        if (failure.code() == 0 || failure.isNotGranted()) {
          throw e;
        }
        failures.add("Partition %s: %s.".formatted(partition.id(), failure.reason()));
      }
    }
    Size after = Size.of(catalog.partitions(List.of(row.table())));
    return new Outcome(row.table(), Size.of(before), after, warm, notes, failures);
  }

  private Optional<String> whyKeepTombstones(LedgerRow row, StoredTable stored)
      throws SQLException {
    if (!stored.isLocal()) {
      return Optional.of("it is replicated");
    }
    if (row.loading()) {
      return Optional.of("it is loading");
    }
    // The alter would miss the tombstones that came after its staging, and be staged again.
    return new AlterHistory(clickhouse, pipeline)
        .list().stream()
            .filter(alter -> alter.table().equals(row.table()) && !alter.state().isFinal())
            .findAny()
            .map(alter -> "the alter " + alter.id() + " is neither committed nor cancelled");
  }

  private long tombstones(Catalog.Partition partition, long upTo) throws SQLException {
    return clickhouse.number(new CompactSql(clickhouse.sql(), partition).countTombstones(upTo));
  }

  private void dropTombstones(StoredTable stored, Catalog.Partition before, long settled)
      throws SQLException {
    if (tombstones(before, settled) == 0) {
      return;
    }
    for (Catalog.Partition now : catalog.partitions(List.of(before.table()))) {
      // A committed alter numbers the parts anew.
      if (now.id().equals(before.id())
          && now.firstIsMerged()
          && now.firstEnd() >= before.end()
          && StoredTable.read(clickhouse, now.table())
              .filter(it -> it.uuid().equals(stored.uuid()))
              .isPresent()) {
        clickhouse.executeLong(
            new CompactSql(clickhouse.sql(), now).dropTombstones(now.firstPart(), settled), WAIT);
      }
    }
  }
}
