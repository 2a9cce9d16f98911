package io.millrace.connectors.postgres.stream;

import io.millrace.connectors.postgres.feed.Projection;
import io.millrace.connectors.row.Element;
import io.millrace.connectors.row.Rows;
import io.millrace.connectors.row.Table;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What the WAL's reader hands to the task thread, in order. A barrier can fall between any two. */
public sealed interface StreamEvent {
  /** Rows with no version yet, and the position after them. */
  record Changes(List<Rows> rows, WalPosition position) implements StreamEvent {}

  /** The tables as they are now defined. The stale ones get no changes until their load begins. */
  record Planned(Map<String, Table> tables, Set<String> stale) implements StreamEvent {}

  /** A table takes its source's present shape with no load. */
  record Followed(Projection projection, List<Element.Initial> initials) implements StreamEvent {}

  /** The stream stands at the point where these loads begin. */
  record LoadsBegin(List<Projection> projections) implements StreamEvent {}

  /** The stream is read from this server from now on. */
  record Connected(Lineage lineage) implements StreamEvent {}

  /** The rows read from the tables so far, all chunks of these loads included, are no newer. */
  record ReadAhead(long position, Set<Long> endedLoads) implements StreamEvent {}

  /** Someone waits to hear how far the tables have got. */
  record Asked() implements StreamEvent {}

  /** Takes events, and may block. */
  interface Receiver {
    void accept(StreamEvent event) throws IOException, InterruptedException;
  }
}
