package io.millrace.connectors.postgres;

import static java.util.Objects.requireNonNull;

import io.millrace.connectors.postgres.StreamOffset.Generation;
import io.millrace.connectors.postgres.catalog.TableName;
import io.millrace.connectors.postgres.feed.Feed;
import io.millrace.connectors.postgres.feed.Projection;
import io.millrace.connectors.postgres.feed.Selection;
import io.millrace.connectors.postgres.feed.Shape;
import io.millrace.connectors.postgres.load.Load;
import io.millrace.connectors.postgres.load.LoadMarks;
import io.millrace.connectors.postgres.stream.Lineage;
import io.millrace.connectors.postgres.stream.Requests;
import io.millrace.connectors.postgres.stream.StreamEvent;
import io.millrace.connectors.postgres.stream.WalPosition;
import io.millrace.connectors.row.DeadLetters;
import io.millrace.connectors.row.Element;
import io.millrace.connectors.row.Epochs;
import io.millrace.connectors.row.Mode;
import io.millrace.connectors.row.Rows;
import io.millrace.connectors.row.Table;
import io.millrace.connectors.row.Version;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The stream, on the task thread: gives each change its version, and each load its floor and its
 * sweep. Here, and not on the reading thread, because a version depends on the last barrier.
 */
final class Stamper {
  private static final Logger LOG = LoggerFactory.getLogger(Stamper.class);

  private final Selection selection;
  private final Epochs epochs;
  private final Map<String, Generation> generations;
  private final Map<String, String> shapes;
  private final Map<Long, Double> progress = new HashMap<>();
  private Map<String, Table> tables = Map.of();
  private WalPosition position;
  private Lineage lineage;
  private long epoch;
  private long stamped;

  Stamper(Selection selection, Epochs epochs, StreamOffset restored, long lastBarrier) {
    this.selection = selection;
    this.epochs = epochs;
    generations = new HashMap<>(restored.generations());
    generations.keySet().removeIf(table -> selection.feed(table).isEmpty());
    shapes = new HashMap<>(restored.shapes());
    position = restored.position();
    lineage = restored.lineage();
    epoch = epochs.after(Math.max(restored.barrier(), lastBarrier));
  }

  void accept(StreamEvent event, Consumer<Element> out) {
    if (event instanceof StreamEvent.Changes changes) {
      changes.rows().forEach(rows -> out.accept(stamp(rows)));
      position = changes.position();
      markProgress(out);
    } else if (event instanceof StreamEvent.ReadAhead read) {
      lineage = lineage.readUpTo(read.position());
      sweep(read.endedLoads(), out);
    } else if (event instanceof StreamEvent.Connected connected) {
      lineage = connected.lineage();
    } else if (event instanceof StreamEvent.Planned planned) {
      tables = planned.tables();
      generations.keySet().retainAll(tables.keySet());
      generations.keySet().removeAll(planned.stale());
    } else if (event instanceof StreamEvent.Followed followed) {
      follow(followed, out);
    } else if (event instanceof StreamEvent.LoadsBegin begin) {
      beginLoads(begin.projections(), out);
    } else {
      mark(out);
    }
  }

  private long nextVersion() {
    stamped += Version.STEP;
    return Version.of(epoch, stamped);
  }

  private void follow(StreamEvent.Followed followed, Consumer<Element> out) {
    Projection projection = followed.projection();
    adoptShape(projection);
    if (!isHierarchy(projection.feed())) {
      out.accept(new Element.Alter(projection.table(), followed.initials()));
    }
  }

  private void adoptShape(Projection projection) {
    shapes.compute(
        projection.table().name(),
        (table, old) -> projection.shape().after(old == null ? null : Shape.ofJson(old)).toJson());
  }

  private Rows stamp(Rows rows) {
    if (rows.table().equals(DeadLetters.TABLE)) {
      // Many sources write these, so a later stage counts their positions.
      return rows;
    }
    for (int row = 0; row < rows.size(); row = rows.end(row)) {
      rows.stamp(row, nextVersion());
    }
    Generation generation = requireNonNull(generations.get(rows.tableName()));
    return generation.swept()
        ? new Rows(rows.table(), rows.data(), rows.count(), generation.floor())
        : rows;
  }

  /** Feeds of one source share a load. Hierarchies have their own, with the lower floors. */
  private void beginLoads(List<Projection> projections, Consumer<Element> out) {
    for (boolean hierarchies : new boolean[] {true, false}) {
      Map<TableName, Long> floors = new HashMap<>();
      for (Projection projection : projections) {
        if (isHierarchy(projection.feed()) == hierarchies) {
          long floor = floors.computeIfAbsent(projection.feed().source(), unused -> nextVersion());
          generations.put(
              projection.table().name(), new Generation(projection.fingerprint(), floor, false));
          adoptShape(projection);
          out.accept(new Element.Floor(projection.table(), floor));
          LOG.info("Loading {} from {}", projection.table(), projection.feed().source());
        }
      }
    }
  }

  private static boolean isHierarchy(Feed feed) {
    return feed.layout().mode() == Mode.HIERARCHY;
  }

  private void sweep(Set<Long> ended, Consumer<Element> out) {
    if (ended.isEmpty()) {
      return;
    }
    for (String table : loading(ended)) {
      Generation loaded = requireNonNull(generations.get(table));
      generations.put(table, new Generation(loaded.fingerprint(), loaded.floor(), true));
      out.accept(new Element.Sweep(requireNonNull(tables.get(table)), loaded.floor()));
      LOG.info("Loaded {}", table);
    }

    mark(out);
  }

  /** Gives up the loads with these floors, and returns their tables. */
  List<String> abandon(Set<Long> floors) {
    List<String> abandoned = loading(floors);
    abandoned.forEach(table ->
        generations.computeIfPresent(
            table, (name, load) -> new Generation(0, load.floor(), false)));
    return abandoned;
  }

  private List<String> loading(Set<Long> floors) {
    return generations.entrySet().stream()
        .filter(each -> isLoading(each.getValue()) && floors.contains(each.getValue().floor()))
        .map(Map.Entry::getKey)
        .toList();
  }

  /** An abandoned load has no fingerprint, so a restore begins it again too. */
  private static boolean isLoading(Generation generation) {
    return !generation.swept() && generation.fingerprint() != 0;
  }

  /** Takes, by floor, the share of each load that has been read. */
  void progressed(Map<Long, Double> shares) {
    progress.putAll(shares);
  }

  private void markProgress(Consumer<Element> out) {
    progress.forEach((floor, share) ->
        loading(Set.of(floor))
            .forEach(
                table -> out.accept(new Element.Mark(table, LoadMarks.reached(floor, share)))));
    progress.clear();
  }

  private void mark(Consumer<Element> out) {
    if (tables.keySet().stream().allMatch(this::isSwept)) {
      out.accept(new Element.Floor(DeadLetters.TABLE, 0));
      out.accept(new Element.Mark(DeadLetters.NAME, Map.of(Requests.POSITION, position.lsn())));
    }
    for (String table : tables.keySet()) {
      if (isSwept(table) && feed(table).after().stream().allMatch(this::isSwept)) {
        out.accept(new Element.Mark(table, Map.of(Requests.POSITION, position.lsn())));
      }
    }
  }

  private Feed feed(String table) {
    return selection.feed(table).orElseThrow();
  }

  private boolean isSwept(String table) {
    Generation generation = generations.get(table);
    return generation != null && generation.swept();
  }

  /** Begins the next epoch, and returns what the checkpoint must hold. */
  StreamOffset barrier(long barrier) {
    if (epochs.after(barrier) > epoch) {
      epoch = epochs.after(barrier);
      stamped = 0;
    }
    return new StreamOffset(
        position, lineage, epochs.base(), barrier, Map.copyOf(generations), Map.copyOf(shapes));
  }

  List<Load> loadsUnderWay() {
    Map<Long, Load> loads = new TreeMap<>();
    generations.forEach((table, generation) -> {
      if (isLoading(generation)) {
        Feed feed = feed(table);
        Load load =
            loads.computeIfAbsent(
                generation.floor(),
                floor -> new Load(floor, feed.source(), new HashMap<>(), new HashSet<>()));
        load.feeds().put(table, generation.fingerprint());
        load.after().addAll(isHierarchy(feed) ? List.of() : feed.after());
      }
    });
    return List.copyOf(loads.values());
  }
}
