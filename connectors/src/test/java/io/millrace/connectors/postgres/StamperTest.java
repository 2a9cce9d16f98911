package io.millrace.connectors.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.connectors.postgres.catalog.SourceColumn;
import io.millrace.connectors.postgres.catalog.SourceTable;
import io.millrace.connectors.postgres.catalog.SourceType;
import io.millrace.connectors.postgres.catalog.TableName;
import io.millrace.connectors.postgres.feed.Feed;
import io.millrace.connectors.postgres.feed.Projection;
import io.millrace.connectors.postgres.feed.Selection;
import io.millrace.connectors.postgres.load.Load;
import io.millrace.connectors.postgres.load.LoadMarks;
import io.millrace.connectors.postgres.stream.StreamEvent;
import io.millrace.connectors.postgres.stream.WalPosition;
import io.millrace.connectors.row.Element;
import io.millrace.connectors.row.Epochs;
import io.millrace.connectors.row.Layout;
import io.millrace.connectors.row.Mode;
import io.millrace.connectors.row.Rows;
import io.millrace.connectors.row.RowsBuilder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.lifecycle.BeforeTry;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class StamperTest {
  private static final long BASE = 50;
  private static final Projection NODES = projection("nodes", Mode.HIERARCHY, List.of());
  private static final Projection EVENTS = projection("events", Mode.MIRROR, List.of("nodes"));
  private static final long NODES_FLOOR = ((BASE + 1) << 32) + 4;
  private static final long EVENTS_FLOOR = NODES_FLOOR + 4;
  private static final WalPosition POSITION = new WalPosition(900, 950, 3);

  private Stamper stamper;
  private List<Element> floors;

  private static Projection projection(String table, Mode mode, List<String> after) {
    TableName name = TableName.parse(table);
    SourceColumn id =
        new SourceColumn("id", 1, 20, new SourceType("int8", -1, null), 0, true, false);
    return new Projection(
        new Feed(table, name, null, List.of(), List.of(), null, Layout.of(mode), after),
        new SourceTable(
            name,
            1,
            SourceTable.Kind.PLAIN,
            List.of(id),
            List.of("id"),
            "",
            List.of(),
            false,
            Map.of()));
  }

  @BeforeEach
  @BeforeTry
  void beginBothLoads() {
    restore(StreamOffset.START);
    floors = accept(new StreamEvent.LoadsBegin(List.of(EVENTS, NODES)));
  }

  private void restore(StreamOffset offset) {
    stamper =
        new Stamper(
            Selection.of(List.of(EVENTS.feed(), NODES.feed())),
            new Epochs(BASE, 0),
            StreamOffset.of(offset.toOffset()),
            0);
    plan(Set.of());
  }

  private void plan(Set<String> stale) {
    accept(
        new StreamEvent.Planned(Map.of("nodes", NODES.table(), "events", EVENTS.table()), stale));
  }

  private List<Element> accept(StreamEvent event) {
    List<Element> out = new ArrayList<>();
    stamper.accept(event, out::add);
    return out;
  }

  private List<Element> end(long floor) {
    accept(new StreamEvent.Changes(List.of(), POSITION));
    return accept(new StreamEvent.ReadAhead(POSITION.lsn(), Set.of(floor)));
  }

  private Rows stamp(int count) {
    RowsBuilder rows = new RowsBuilder(EVENTS.table());
    for (int i = 0; i < count; i++) {
      rows.beginRow(0);
      rows.out().putLong(i);
      rows.end();
    }
    return (Rows) accept(new StreamEvent.Changes(List.of(rows.build(0)), POSITION)).get(0);
  }

  private static Element mark(String table) {
    return new Element.Mark(table, Map.of("postgres", 900L));
  }

  @Property(seed = "4", tries = 200)
  void versionsRiseWithRoomBetweenThemInTheEpochAfterTheLastBarrier(@ForAll Random random) {
    long nextBarrier = 1;
    StreamOffset checkpoint = stamper.barrier(nextBarrier++);
    long highestInCheckpoint = EVENTS_FLOOR;
    long highest = EVENTS_FLOOR;
    long lastSeen = 1;
    for (int step = 0; step < 60; step++) {
      int action = random.nextInt(6);
      if (action == 0) {
        restore(checkpoint);
        highest = highestInCheckpoint;
        lastSeen = checkpoint.barrier();
      } else if (action <= 2) {
        lastSeen = nextBarrier += 1 + random.nextInt(2);
        StreamOffset offset = stamper.barrier(lastSeen);
        if (action == 1) {
          checkpoint = offset;
          highestInCheckpoint = highest;
        }
      } else {
        Rows rows = stamp(1 + random.nextInt(3));
        for (int row = 0; row < rows.size(); row = rows.end(row)) {
          assertThat(rows.version(row)).isGreaterThanOrEqualTo(highest + 4);
          highest = rows.version(row);
          assertThat(highest >> 32).isEqualTo(BASE + lastSeen + 1);
        }
      }
    }
  }

  @Test
  void aHierarchyGetsTheLowerFloorAndItsTablesLoadAfterIt() {
    assertThat(floors)
        .containsExactly(
            new Element.Floor(NODES.table(), NODES_FLOOR),
            new Element.Floor(EVENTS.table(), EVENTS_FLOOR));

    restore(stamper.barrier(1));

    assertThat(stamper.loadsUnderWay())
        .containsExactly(
            new Load(
                NODES_FLOOR, NODES.feed().source(), Map.of("nodes", NODES.fingerprint()), Set.of()),
            new Load(
                EVENTS_FLOOR,
                EVENTS.feed().source(),
                Map.of("events", EVENTS.fingerprint()),
                Set.of("nodes")));
  }

  @Test
  void aTableIsMarkedOnlyOnceItAndItsHierarchyAreSwept() {
    assertThat(stamp(1).sweptFloor()).isZero();
    assertThat(accept(new StreamEvent.Asked())).isEmpty();

    assertThat(end(EVENTS_FLOOR)).containsExactly(new Element.Sweep(EVENTS.table(), EVENTS_FLOOR));
    assertThat(stamp(1).sweptFloor()).isEqualTo(EVENTS_FLOOR);

    assertThat(end(NODES_FLOOR))
        .contains(new Element.Sweep(NODES.table(), NODES_FLOOR), mark("nodes"), mark("events"));
    assertThat(end(NODES_FLOOR)).noneMatch(Element.Sweep.class::isInstance);

    plan(Set.of("nodes"));
    assertThat(accept(new StreamEvent.Asked())).isEmpty();
  }

  @Test
  void theProgressOfALoadIsMarkedOnceAndSaysNothingOfTheNextLoad() {
    StreamEvent idle = new StreamEvent.Changes(List.of(), POSITION);
    stamper.progressed(Map.of(EVENTS_FLOOR, 0.25));

    Element.Mark mark = (Element.Mark) accept(idle).get(0);

    assertThat(mark.tableName()).isEqualTo("events");
    assertThat(LoadMarks.share(EVENTS_FLOOR, mark.positions())).isEqualTo(0.25);
    assertThat(LoadMarks.share(((BASE + 2) << 32) + 4, mark.positions())).isNull();
    assertThat(accept(idle)).isEmpty();
  }

  @Test
  void theEndOfASupersededLoadSweepsNothing() {
    plan(Set.of("events"));
    accept(new StreamEvent.LoadsBegin(List.of(EVENTS)));

    assertThat(end(EVENTS_FLOOR)).isEmpty();
  }

  @Test
  void anAbandonedLoadIsNotSweptAndARestoreFindsItsTableStale() {
    assertThat(stamper.abandon(Set.of(EVENTS_FLOOR))).containsExactly("events");

    assertThat(end(EVENTS_FLOOR)).isEmpty();
    StreamOffset offset = StreamOffset.of(stamper.barrier(1).toOffset());
    assertThat(offset.position()).isEqualTo(POSITION);
    assertThat(offset.restored().current()).containsExactly("nodes");
  }
}
