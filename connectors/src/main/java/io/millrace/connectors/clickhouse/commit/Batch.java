package io.millrace.connectors.clickhouse.commit;

import io.millrace.connectors.row.Element;
import java.util.List;
import java.util.UUID;

/**
 * What came for one table between two of the committer's barriers.
 *
 * @param id random, so that no other run can have had it
 * @param epoch the last one that it holds
 */
public record Batch(UUID id, long epoch, List<Element> elements) {
  static long bytes(Element element) {
    long overhead = 100;
    if (element instanceof Element.Moves moves) {
      return overhead * 2 * moves.moves().size();
    }
    return overhead + (element instanceof Element.Block block ? block.data().length : 0);
  }

  boolean hasMoves() {
    return elements.stream().anyMatch(Element.Moves.class::isInstance);
  }

  long bytes() {
    return elements.stream().mapToLong(Batch::bytes).sum();
  }
}
