package io.millrace.connectors.postgres.load;

import static java.util.Objects.requireNonNull;

import io.debezium.relational.TableId;
import io.millrace.connectors.postgres.catalog.TableName;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.cdc.connectors.base.source.meta.split.SnapshotSplit;
import org.apache.flink.table.types.logical.BigIntType;
import org.apache.flink.table.types.logical.RowType;

/**
 * The rows of a load that lie in a range of the table's blocks.
 *
 * <p>Blocks, not keys: reading is sequential for any key, and cutting needs no query. A row leaves
 * its block only by a change that the stream sends, or by a rewrite, which spoils the load.
 */
public record Chunk(
    long floor, TableName source, Map<String, Long> feeds, long firstBlock, long endBlock) {
  private static final RowType BLOCK_NUMBER = RowType.of(new BigIntType());
  private static final int FIXED_FIELDS = 5;

  public String id() {
    return floor + ":" + firstBlock;
  }

  static long floorOf(String id) {
    return Long.parseLong(id.substring(0, id.indexOf(':')));
  }

  /** Flink CDC's splits cannot be extended, so the chunk rides in the lower bound of one. */
  public SnapshotSplit toSplit() {
    List<Object> fields =
        new ArrayList<>(List.of(floor, source.schema(), source.name(), firstBlock, endBlock));
    feeds.forEach((table, fingerprint) -> fields.addAll(List.of(table, fingerprint)));
    TableId load = new TableId(null, "load", Long.toString(floor));
    return new SnapshotSplit(
        load, id(), BLOCK_NUMBER, fields.toArray(), null, null, new HashMap<>());
  }

  public static Chunk of(SnapshotSplit split) {
    Object[] fields = requireNonNull(split.getSplitStart());
    Map<String, Long> feeds = new HashMap<>();
    for (int i = FIXED_FIELDS; i < fields.length; i += 2) {
      feeds.put((String) fields[i], (Long) fields[i + 1]);
    }
    TableName source = new TableName((String) fields[1], (String) fields[2]);
    return new Chunk((Long) fields[0], source, feeds, (Long) fields[3], (Long) fields[4]);
  }
}
