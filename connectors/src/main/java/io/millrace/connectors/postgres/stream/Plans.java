package io.millrace.connectors.postgres.stream;

import io.millrace.connectors.postgres.catalog.Postgres;
import io.millrace.connectors.postgres.catalog.Publication;
import io.millrace.connectors.postgres.catalog.Slot;
import io.millrace.connectors.postgres.catalog.SourceTable;
import io.millrace.connectors.postgres.catalog.TableName;
import io.millrace.connectors.postgres.feed.Feed;
import io.millrace.connectors.postgres.feed.Plan;
import io.millrace.connectors.postgres.feed.Projection;
import io.millrace.connectors.row.Table;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Keeps each feed fitted to the catalog, and decides which ones need a load.
 *
 * <p>A feed that needs one is <em>stale</em>: its changes are dropped until the stream reaches a
 * message that was written after the catalog was read. Its load begins there, so no row in an older
 * shape can beat a chunk.
 */
final class Plans {
  private final Postgres postgres;
  private final String pipeline;
  private final String publication;
  private final List<Feed> feeds;
  private final Map<String, Long> loaded;
  private final Map<TableName, Plan> plans = new LinkedHashMap<>();
  private @Nullable String awaitedMessage;

  /** Starts from the fingerprint that each feed had when its last load began. */
  Plans(Postgres postgres, String pipeline, List<Feed> feeds, Map<String, Long> loaded) {
    this.postgres = postgres;
    this.pipeline = pipeline;
    this.publication = Slot.nameFor(pipeline);
    this.feeds = feeds;
    this.loaded = new HashMap<>(loaded);
  }

  /** Compares every table with the catalog, and tells whether any differs. */
  boolean compareAll() throws SQLException {
    return compare(feeds);
  }

  boolean compare(Plan plan) throws SQLException {
    return compare(plan.projections().stream().map(Projection::feed).toList());
  }

  private boolean compare(List<Feed> some) throws SQLException {
    List<SourceTable> changed = new ArrayList<>();
    for (SourceTable source : Plan.describe(postgres, some, publication)) {
      Plan known = plans.get(source.name());
      if (known == null || !known.source().equals(source)) {
        // This refuses a table without a key, whose updates a publication would make fail.
        plans.put(source.name(), Plan.of(source, feeds));
        changed.add(source);
      }
    }
    if (!changed.isEmpty() && new Publication(postgres, publication).include(changed)) {
      compare(some);
    }
    return !changed.isEmpty();
  }

  void makeStale(Collection<String> tables) {
    tables.forEach(loaded::remove);
  }

  boolean isStale(Projection projection) {
    return !Objects.equals(loaded.get(projection.table().name()), projection.fingerprint());
  }

  @Nullable Plan byOid(int oid) {
    return plans.values().stream()
        .filter(plan -> plan.source().oid() == oid)
        .findAny()
        .orElse(null);
  }

  private Stream<Projection> projections() {
    return plans.values().stream().flatMap(plan -> plan.projections().stream());
  }

  /** Writes the message at which the loads of the stale feeds will begin. */
  StreamEvent.Planned announce() throws SQLException {
    Set<String> stale =
        projections()
            .filter(this::isStale)
            .map(each -> each.table().name())
            .collect(Collectors.toSet());
    makeStale(stale);
    if (!stale.isEmpty()) {
      awaitedMessage = "load " + UUID.randomUUID();
      postgres.emit(pipeline, awaitedMessage);
    }
    return new StreamEvent.Planned(
        projections().map(Projection::table).collect(Collectors.toMap(Table::name, table -> table)),
        stale);
  }

  boolean awaits(String message) {
    return message.equals(awaitedMessage);
  }

  StreamEvent.LoadsBegin beginLoads() {
    List<Projection> stale = projections().filter(this::isStale).toList();
    stale.forEach(each -> loaded.put(each.table().name(), each.fingerprint()));
    awaitedMessage = null;
    return new StreamEvent.LoadsBegin(stale);
  }
}
