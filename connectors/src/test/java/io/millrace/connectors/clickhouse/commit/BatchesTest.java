package io.millrace.connectors.clickhouse.commit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.connectors.clickhouse.server.LedgerRow;
import io.millrace.connectors.row.Column;
import io.millrace.connectors.row.Element;
import io.millrace.connectors.row.Layout;
import io.millrace.connectors.row.Mode;
import io.millrace.connectors.row.Refusal;
import io.millrace.connectors.row.Table;
import io.millrace.connectors.row.TableDefinition;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.lifecycle.BeforeTry;
import org.apache.flink.core.memory.DataInputDeserializer;
import org.apache.flink.core.memory.DataOutputSerializer;
import org.junit.jupiter.api.Test;

class BatchesTest {
  private static final Table MIRROR = table("mirror", Mode.MIRROR, List.of("id"));
  private static final Table APPEND = table("append", Mode.APPEND, List.of());

  private final Map<String, LedgerRow> ledger = new HashMap<>();
  private Batches batches = new Batches("p");

  private static Table table(String name, Mode mode, List<String> key) {
    return Table.of(
        new TableDefinition(name, List.of(new Column("id", "Int64")), key, Layout.of(mode)));
  }

  /** A block of one row, which its version names. */
  private static Element.Block block(Table table, long version) {
    return new Element.Block(table, 1, version, version, new byte[] {1, 2, 3});
  }

  private static List<Long> versions(Commit commit) {
    return commit.all(Element.Block.class).stream().map(Element.Block::lowest).toList();
  }

  @Provide
  Arbitrary<Table> tables() {
    return Arbitraries.of(MIRROR, APPEND);
  }

  @BeforeTry
  void startAfresh() {
    ledger.clear();
    batches = new Batches("p");
  }

  @Test
  void onlyWaitingBatchesWithMovesCountAsABacklogOfMoves() {
    for (int epoch = 1; epoch <= 5; epoch++) {
      batches.add(
          epoch % 2 == 0
              ? block(MIRROR, epoch)
              : new Element.Moves(
                  "mirror", "ids", epoch, List.of(new Element.Move(1, "1/", "2/"))));
      batches.seal(epoch);
    }
    assertThat(batches.mostWithMoves()).isEqualTo(3);
    batches.release(3);
    batches.settle(batches.take("mirror", ledger).orElseThrow().after(0));
    assertThat(batches.mostWithMoves()).isEqualTo(1);
  }

  private void restore(List<TableLog.Snapshot> checkpoint) throws IOException {
    DataOutputSerializer out = new DataOutputSerializer(64);
    TableLogs.write(checkpoint, out);
    batches = new Batches("p");
    TableLogs.read(new DataInputDeserializer(out.getCopyOfBuffer())).forEach(batches::restore);
    batches.settleAll(ledger, table -> true);
  }

  private LedgerRow commit(long epoch, Element... elements) {
    List.of(elements).forEach(batches::add);
    batches.seal(epoch);
    batches.release(epoch);
    LedgerRow row = batches.take("mirror", ledger).orElseThrow().after(0);
    ledger.put("mirror", row);
    batches.settle(row);
    return row;
  }

  @Property(seed = "2", tries = 300)
  void eachCheckpointedBlockReachesTheLedgerOnceAndInOrder(
      @ForAll Random random, @ForAll("tables") Table table) throws IOException {
    List<Long> added = new ArrayList<>();
    List<Long> safe = List.of();
    List<Long> recorded = new ArrayList<>();
    Map<Long, List<Long>> begun = new HashMap<>();
    List<TableLog.Snapshot> checkpoint = List.of();
    for (long step = 1; step <= 80 || !batches.isDrained(); step++) {
      int action = step > 80 ? 3 : random.nextInt(6);
      if (action <= 1) {
        batches.add(block(table, step));
        added.add(step);
      } else if (action == 2) {
        List<TableLog.Snapshot> sealed = batches.seal(step);
        if (random.nextInt(3) > 0) {
          checkpoint = sealed;
          safe = List.copyOf(added);
          batches.release(step);
        }
      } else if (!batches.due().isEmpty()) {
        Commit commit = batches.take(table.name(), ledger).orElseThrow();
        List<Long> versions = versions(commit);
        assertThat(batches.due()).isEmpty();
        assertThat(safe).containsAll(versions);
        List<Long> earlier = begun.put(versions.get(0), versions);
        assertThat(earlier == null || commit.uncertain()).isTrue();
        assertThat(earlier == null || table == MIRROR || earlier.equals(versions)).isTrue();
        if (action != 4) {
          ledger.put(table.name(), commit.after(0));
          recorded.addAll(versions);
        }
        if (action == 3) {
          batches.settle(ledger.get(table.name()));
        } else {
          restore(checkpoint);
          added = new ArrayList<>(safe);
        }
      }
    }
    assertThat(recorded).isEqualTo(safe);
  }

  @Test
  void nothingIsHeldOnceAllIsSettled() {
    batches.add(block(MIRROR, 1));
    assertThat(batches.heldBytes()).isPositive();

    LedgerRow row = commit(1, block(MIRROR, 2));

    assertThat(row.rows()).isEqualTo(2);
    assertThat(batches.heldBytes()).isZero();
  }

  @Test
  void stateThatTheLedgerHasPassedIsRefused() {
    commit(1, block(MIRROR, 1));
    List<TableLog.Snapshot> older = batches.seal(2);
    commit(3, block(MIRROR, 2));

    for (List<TableLog.Snapshot> state : List.of(older, List.<TableLog.Snapshot>of())) {
      assertThatThrownBy(() -> restore(state))
          .isInstanceOf(Refusal.class)
          .hasMessageContainingAll("\"mirror\"", "newest checkpoint or savepoint");
    }
  }

  @Test
  void aLedgerThatHasForgottenATableIsRefused() {
    commit(1, block(MIRROR, 1));
    ledger.clear();

    assertThatThrownBy(() -> restore(batches.seal(2)))
        .isInstanceOf(Refusal.class)
        .hasMessageContaining("was dropped");
  }

  @Test
  void aMarkCountsOnlyOnceTheNewestFloorIsSwept() {
    assertThat(commit(1, mark(10), new Element.Floor(MIRROR, 100)).positions())
        .doesNotContainKey("postgres");
    assertThat(commit(2, new Element.Sweep(MIRROR, 100), mark(20)).positions())
        .containsEntry("postgres", 20L);
    assertThat(commit(3, mark(30), new Element.Floor(MIRROR, 200)).positions())
        .containsEntry("postgres", 20L);
  }

  private static Element mark(long position) {
    return new Element.Mark("mirror", Map.of("postgres", position));
  }
}
