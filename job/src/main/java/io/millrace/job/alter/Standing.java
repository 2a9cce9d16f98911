package io.millrace.job.alter;

import io.millrace.connectors.clickhouse.server.Catalog;
import io.millrace.connectors.clickhouse.server.ClickHouse;
import io.millrace.connectors.clickhouse.server.Ledger;
import io.millrace.connectors.clickhouse.server.LedgerRow;
import io.millrace.connectors.clickhouse.server.StoredTable;
import io.millrace.connectors.row.Refusal;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * How a table stands. While nothing but {@code settled} and its partitions have grown, all that has
 * happened to it is rows with higher versions, which a commit can bring over.
 *
 * @param settled no batch will write up to this version again, unless the table is loading
 * @param shape its definition in ClickHouse
 */
record Standing(
    long settled,
    long base,
    long floor,
    boolean loading,
    String uuid,
    String shape,
    Catalog.Mutations mutations,
    List<String> partitions) {

  /** Refuses a table that cannot be exchanged safely. */
  static Standing read(ClickHouse clickhouse, String pipeline, String table) throws SQLException {
    LedgerRow row = Ledger.read(clickhouse).of(pipeline).get(table);
    StoredTable stored = StoredTable.read(clickhouse, table).orElse(null);
    if (row == null || stored == null) {
      throw cannotAlter(table, "the job has not written it yet. Run `millrace wait` first.");
    }
    if (clickhouse.sql().isReplicated() || !stored.isLocal()) {
      throw cannotAlter(
          table,
          "it is replicated, and its replicas cannot be exchanged at one moment. Stop the job, and run the statement in ClickHouse.");
    }
    Catalog catalog = new Catalog(clickhouse);
    return new Standing(
        row.settledUpTo(),
        row.base(),
        row.floor(),
        row.loading(),
        stored.uuid(),
        stored.shape(),
        catalog.mutations(table),
        catalog.partitions(List.of(table)).stream().map(Catalog.Partition::id).toList());
  }

  static Refusal cannotAlter(String table, String why) {
    return new Refusal("Cannot alter \"%s\": %s".formatted(table, why));
  }

  void requireLoaded(String table) {
    if (loading) {
      throw cannotAlter(
          table, "it is loading, and the load would undo the alter. Run `millrace wait` first.");
    }
  }

  /** Why a copy that was taken earlier cannot be brought up to this, if it cannot. */
  Optional<String> breakWith(Standing earlier) {
    if (!uuid.equals(earlier.uuid)) {
      return Optional.of("another alter was committed");
    } else if (base != earlier.base) {
      return Optional.of("the pipeline was rewound or given a new slot");
    } else if (loading || floor != earlier.floor) {
      return Optional.of("the table was loaded or truncated");
    } else if (!shape.equals(earlier.shape)) {
      return Optional.of("the table's definition changed");
    } else if (!mutations.equals(earlier.mutations)) {
      return Optional.of("a mutation ran on the table");
    } else if (!Set.copyOf(partitions).containsAll(earlier.partitions)) {
      return Optional.of("a partition was dropped");
    }
    return Optional.empty();
  }
}
