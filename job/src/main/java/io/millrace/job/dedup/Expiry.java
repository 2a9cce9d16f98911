package io.millrace.job.dedup;

import static java.util.Objects.requireNonNull;

import io.millrace.connectors.row.Element;
import io.millrace.connectors.row.Table;
import io.millrace.job.state.Entries;
import java.util.HashMap;
import java.util.Map;

/**
 * Decides which keys of a table with a ttl may be forgotten. The table's time is that of its
 * slowest partition that is not idle, and is unknown until every partition has been heard from. A
 * key goes when it is two ttls behind that, so a record may be late by a whole ttl and is still
 * judged rightly.
 */
final class Expiry {
  private final Map<String, Element.Clock> clocks = new HashMap<>();
  private long time = Element.Clock.UNKNOWN;

  Expiry(Table table, Entries entries) {
    Ttl ttl = requireNonNull(Ttl.of(table));
    entries.forget(
        new RowKeys(table).id(),
        (kept, at) -> ttl.type().read(kept, at).toEpochMilli() + 2 * ttl.millis() < time);
  }

  void accept(Element.Clock clock) {
    clocks.put(clock.partition(), clock);
    long slowest = Element.Clock.IDLE;
    for (Element.Clock each : clocks.values()) {
      slowest =
          Math.min(
              slowest, each.partitions() > clocks.size() ? Element.Clock.UNKNOWN : each.millis());
    }
    if (slowest != Element.Clock.IDLE) {
      time = slowest;
    }
  }
}
