package io.millrace.job.dedup;

import static java.util.Objects.requireNonNull;

import io.millrace.connectors.row.Element;
import io.millrace.connectors.row.Table;
import io.millrace.job.state.Patrol;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Decides which keys of a table with a ttl may be forgotten. The table's time is that of its
 * slowest partition that is not idle, and is unknown until every partition has been heard from. A
 * key goes when it is two ttls behind that, so a record may be late by a whole ttl and is still
 * judged rightly.
 */
final class Expiry {
  private final Ttl ttl;
  private final long id;
  private final Patrol patrol;
  private final Map<String, Element.Clock> clocks = new HashMap<>();
  private long time = Element.Clock.UNKNOWN;
  private @Nullable Long lastRound;

  Expiry(Table table, Patrol patrol) {
    this.ttl = requireNonNull(Ttl.of(table));
    this.id = new RowKeys(table).id();
    this.patrol = patrol;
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
    if (time != Element.Clock.UNKNOWN
        && (lastRound == null || Math.abs(time - lastRound) > ttl.millis() / 2)) {
      lastRound = time;
      patrol.expire(id, kept -> ttl.type().read(kept, 0).toEpochMilli() + 2 * ttl.millis() < time);
    }
  }
}
