package io.millrace.connectors.clickhouse.commit;

import io.millrace.connectors.clickhouse.server.LedgerRow;
import io.millrace.connectors.row.Element;
import io.millrace.connectors.row.Mode;
import io.millrace.connectors.row.Table;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Batches of one table that are applied as one.
 *
 * @param table its newest definition, or null if it has had neither a floor nor a row
 * @param before its row in the ledger
 * @param uncertain whether an earlier run may have applied a part
 */
public record Commit(
    @Nullable Table table, List<Batch> batches, LedgerRow before, boolean uncertain) {
  <T extends Element> List<T> all(Class<T> kind) {
    return batches.stream()
        .flatMap(batch -> batch.elements().stream())
        .filter(kind::isInstance)
        .map(kind::cast)
        .toList();
  }

  Commit asUncertain() {
    return new Commit(table, batches, before, true);
  }

  Batch last() {
    return batches.get(batches.size() - 1);
  }

  long floor() {
    return all(Element.Floor.class).stream()
        .mapToLong(Element.Floor::version)
        .reduce(before.floor(), Math::max);
  }

  /** What lives below this version is to be swept; 0 for nothing. */
  long sweepBelow() {
    return all(Element.Sweep.class).stream().mapToLong(Element.Sweep::floor).max().orElse(0);
  }

  /** The table's row in the ledger once this is applied. */
  public LedgerRow after(long base) {
    Map<String, Long> positions = new TreeMap<>(before.positions());
    // Under a new floor the moves spare the old rows, so these marks are not met. The load's end
    // brings later ones.
    boolean met = floor() == before.floor() || floor() == sweepBelow();
    // A mirror's marks from an earlier run may be of another server. Each start sends new ones.
    boolean outdated = uncertain && table != null && table.mode() == Mode.MIRROR;
    if (met && !outdated) {
      all(Element.Mark.class)
          .forEach(mark ->
              mark.positions().forEach((source, at) -> positions.merge(source, at, Math::max)));
    }
    if (floor() == sweepBelow()) {
      positions.remove(LedgerRow.LOAD);
    } else if (floor() > before.floor()) {
      positions.put(LedgerRow.LOAD, floor());
    }
    long moves = all(Element.Moves.class).stream().mapToLong(each -> each.moves().size()).sum();
    if (moves > 0) {
      positions.merge(LedgerRow.MOVES, moves, Long::sum);
    }
    long rows = all(Element.Block.class).stream().mapToLong(Element.Block::rows).sum();
    return new LedgerRow(
        before.pipeline(),
        before.table(),
        before.sequence() + batches.size(),
        last().id(),
        base,
        last().epoch(),
        floor(),
        positions,
        before.rows() + rows);
  }
}
