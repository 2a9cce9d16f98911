package io.millrace.connectors.clickhouse;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.connectors.row.Column;
import io.millrace.connectors.row.Element;
import io.millrace.connectors.row.ElementSerializer;
import io.millrace.connectors.row.Layout;
import io.millrace.connectors.row.Mode;
import io.millrace.connectors.row.Rows;
import io.millrace.connectors.row.RowsBuilder;
import io.millrace.connectors.row.Table;
import io.millrace.connectors.row.TableDefinition;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.Map;
import net.jpountz.lz4.LZ4Factory;
import org.apache.flink.streaming.util.OneInputStreamOperatorTestHarness;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class WriterTest {
  private OneInputStreamOperatorTestHarness<Element, Element> writer;

  @BeforeEach
  void open() throws Exception {
    writer = new OneInputStreamOperatorTestHarness<>(new Writer(new Valve()));
    writer.setup(new ElementSerializer());
    writer.open();
  }

  @AfterEach
  void close() throws Exception {
    writer.close();
  }

  private static RowsBuilder builder(String table) {
    List<Column> columns = List.of(new Column("note", "String"), new Column("id", "Int8"));
    return new RowsBuilder(
        Table.of(new TableDefinition(table, columns, List.of("id"), Layout.of(Mode.MIRROR))));
  }

  private static Rows row(String table, long version, String note) {
    RowsBuilder rows = builder(table);
    rows.beginRow(version);
    rows.out().putByte(1);
    rows.out().putString(note);
    rows.end();
    return rows.build(0);
  }

  private List<Element.Block> blocks() {
    return writer.extractOutputValues().stream().map(Element.Block.class::cast).toList();
  }

  @Test
  void rowsWaitForTheBarrierAndLeaveAsOneNativeBlock() throws Exception {
    RowsBuilder tombstone = builder("t");
    tombstone.beginTombstone(7);
    tombstone.out().putByte(2);
    tombstone.end();
    writer.processElement(row("t", 12, "hi"), 0);
    writer.processElement(tombstone.build(0), 0);
    assertThat(blocks()).isEmpty();

    writer.prepareSnapshotPreBarrier(1);
    writer.prepareSnapshotPreBarrier(2);

    assertThat(blocks()).hasSize(1);
    Element.Block block = blocks().get(0);
    assertThat(block).extracting("rows", "lowest", "highest").containsExactly(2, 7L, 12L);
    assertThat(decompress(block.data()))
        .isEqualTo(
            "\4\2"
                + "\2id\4Int8\1\2"
                + "\4note\6String\2hi\0"
                + "\10_version\6UInt64\14\0\0\0\0\0\0\0\7\0\0\0\0\0\0\0"
                + "\10_deleted\5UInt8\0\1");
  }

  /** A frame is a checksum of 16 bytes, the method, its own size, its content's size, and LZ4. */
  private static String decompress(byte[] frame) {
    int size = ByteBuffer.wrap(frame).order(ByteOrder.LITTLE_ENDIAN).getInt(21);
    return new String(
        LZ4Factory.safeInstance().safeDecompressor().decompress(frame, 25, frame.length - 25, size),
        ISO_8859_1);
  }

  @Test
  void theEndOfInputFlushesEachTable() throws Exception {
    writer.processElement(row("a", 4, ""), 0);
    writer.processElement(row("b", 8, ""), 0);

    writer.getOperator().finish();

    assertThat(blocks()).extracting(Element::tableName).containsExactlyInAnyOrder("a", "b");
  }

  @Test
  void manyBusyTablesAreNotAllHeldUntilTheBarrier() throws Exception {
    for (int table = 0; table < 100; table++) {
      writer.processElement(row("t" + table, 4, "x".repeat(500_000)), 0);
    }
    assertThat(blocks()).hasSizeGreaterThan(50);

    writer.prepareSnapshotPreBarrier(1);

    assertThat(blocks()).extracting(Element::tableName).hasSize(100).doesNotHaveDuplicates();
  }

  @Test
  void anythingButRowsPassesThrough() throws Exception {
    Element mark = new Element.Mark("t", Map.of("postgres", 1L));

    writer.processElement(mark, 0);

    assertThat(writer.extractOutputValues()).containsExactly(mark);
  }
}
