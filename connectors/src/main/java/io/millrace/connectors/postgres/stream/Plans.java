package io.millrace.connectors.postgres.stream;

import static java.util.Objects.requireNonNull;

import io.millrace.connectors.postgres.catalog.Postgres;
import io.millrace.connectors.postgres.catalog.Publication;
import io.millrace.connectors.postgres.catalog.Slot;
import io.millrace.connectors.postgres.catalog.Snapshot;
import io.millrace.connectors.postgres.catalog.SourceTable;
import io.millrace.connectors.postgres.catalog.TableName;
import io.millrace.connectors.postgres.feed.Drift;
import io.millrace.connectors.postgres.feed.Feed;
import io.millrace.connectors.postgres.feed.Plan;
import io.millrace.connectors.postgres.feed.Projection;
import io.millrace.connectors.postgres.feed.Selection;
import io.millrace.connectors.postgres.feed.Shape;
import io.millrace.connectors.row.BadSetting;
import io.millrace.connectors.row.Table;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps each feed fitted to the catalog, and decides which ones need a load.
 *
 * <p>A feed that needs one is <em>stale</em>: its changes are dropped until the stream reaches a
 * message that was written after the catalog was read. Its load begins there, so no row in an older
 * shape can beat a chunk.
 */
final class Plans {
  private static final Logger LOG = LoggerFactory.getLogger(Plans.class);

  private final Postgres postgres;
  private final String pipeline;
  private final String publication;
  private final Selection selection;
  private final Set<String> warned = new HashSet<>();
  private final Map<String, Shape> shapes;
  private final Set<String> current;
  private final Map<TableName, Plan> plans = new LinkedHashMap<>();

  /** The tables that were loaded before this stream began, until the first plans are made. */
  private final Set<String> inherited;

  private final List<StreamEvent> followed = new ArrayList<>();
  private @Nullable String awaitedMessage;
  private @Nullable Snapshot compared;

  Plans(Postgres postgres, String pipeline, Selection selection, WalReader.Restored restored) {
    this.postgres = postgres;
    this.pipeline = pipeline;
    this.publication = Slot.nameFor(pipeline);
    this.selection = selection;
    this.shapes = new HashMap<>(restored.shapes());
    this.current = new HashSet<>(restored.current());
    this.inherited = new HashSet<>(shapes.keySet());
  }

  /** Compares every table with the catalog, and tells whether any differs. */
  boolean compareAll() throws SQLException {
    compared = postgres.snapshot();
    Selection.Resolved resolved = selection.resolve(postgres);
    for (Map.Entry<TableName, BadSetting> unfit : resolved.unfit().entrySet()) {
      if (hasCopy(unfit.getKey())) {
        // Left out, it would drift.
        throw unfit.getValue();
      }
      warnOnce(unfit.getValue().problem());
    }
    List<Feed> feeds = resolved.permitted(postgres, pipeline, current, this::warnOnce);
    // A table that a wildcard matched may be dropped. Its copy stays as it is.
    Set<TableName> sources = feeds.stream().map(Feed::source).collect(Collectors.toSet());
    boolean anyGone = plans.keySet().retainAll(sources);
    current.retainAll(feeds.stream().map(Feed::table).collect(Collectors.toSet()));
    try {
      boolean anyChanged = compare(feeds);
      inherited.clear();
      return anyChanged || anyGone;
    } catch (BadSetting e) {
      if (selection.feeds().stream().anyMatch(feed -> feed.table().equals(e.table()))
          || !e.setting().equals("postgres")) {
        throw e;
      }
      // A wildcard's table was dropped, or lost its key, just after it was matched.
      compareAll();
      return true;
    }
  }

  private boolean hasCopy(TableName source) {
    return plans.containsKey(source)
        || selection.copyOf(source).map(Feed::table).filter(inherited::contains).isPresent();
  }

  /** Whether every table has been compared since this committed transaction became visible. */
  boolean comparedAfter(int transaction) {
    return compared != null && compared.sees(transaction);
  }

  private void warnOnce(String problem) {
    if (warned.add(problem)) {
      LOG.warn("Not copied: {}", problem);
    }
  }

  /** Compares one table. If it is gone, all are compared, as it may have been a wildcard's. */
  boolean compare(TableName table) throws SQLException {
    Plan known = requireNonNull(plans.get(table));
    return !known.source().equals(postgres.describe(List.of(table), publication).get(table))
        && compareAll();
  }

  private boolean compare(List<Feed> feeds) throws SQLException {
    List<Plan> changed = new ArrayList<>();
    for (SourceTable source : Plan.describe(postgres, feeds, publication)) {
      Plan known = plans.get(source.name());
      if (known == null || !known.source().equals(source)) {
        // This refuses a table without a key, whose updates a publication would make fail.
        changed.add(Plan.of(source, feeds));
      }
    }
    if (changed.isEmpty()) {
      return false;
    }
    if (new Publication(postgres, publication)
        .include(changed.stream().map(Plan::source).toList())) {
      return compare(feeds);
    }
    for (Plan plan : changed) {
      plans.put(plan.source().name(), plan);
      for (Projection projection : plan.projections()) {
        follow(projection);
      }
    }
    return true;
  }

  /** Lets a feed go on in its new shape if it can. If not, it is stale. */
  private void follow(Projection projection) throws SQLException {
    String table = projection.table().name();
    Shape old = shapes.get(table);
    if (current.remove(table) && old != null) {
      Drift.follow(postgres, old, projection)
          .ifPresent(initials -> {
            adopt(projection);
            followed.add(new StreamEvent.Followed(projection, initials));
          });
    }
  }

  private void adopt(Projection projection) {
    current.add(projection.table().name());
    shapes.compute(projection.table().name(), (table, old) -> projection.shape().after(old));
  }

  void makeStale(Collection<String> tables) {
    tables.forEach(current::remove);
  }

  boolean isStale(Projection projection) {
    return !current.contains(projection.table().name());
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

  /** Tells what has changed, and writes the message at which the stale feeds' loads will begin. */
  void announce(StreamEvent.Receiver receiver)
      throws SQLException, IOException, InterruptedException {
    Set<String> stale =
        projections()
            .filter(this::isStale)
            .map(each -> each.table().name())
            .collect(Collectors.toSet());
    if (!stale.isEmpty()) {
      awaitedMessage = "load " + UUID.randomUUID();
      postgres.emit(pipeline, awaitedMessage);
    }
    receiver.accept(
        new StreamEvent.Planned(
            projections()
                .map(Projection::table)
                .collect(Collectors.toMap(Table::name, table -> table)),
            stale));
    for (StreamEvent event : followed) {
      receiver.accept(event);
    }
    followed.clear();
  }

  boolean awaits(String message) {
    return message.equals(awaitedMessage);
  }

  StreamEvent.LoadsBegin beginLoads() {
    List<Projection> stale = projections().filter(this::isStale).toList();
    stale.forEach(this::adopt);
    awaitedMessage = null;
    return new StreamEvent.LoadsBegin(stale);
  }
}
