package io.millrace.connectors.clickhouse.commit;

import io.millrace.connectors.clickhouse.server.ClickHouse;
import io.millrace.connectors.clickhouse.server.ClickHouseSql;
import io.millrace.connectors.row.Element;
import io.millrace.connectors.row.TableDefinition;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * Inserts a commit's blocks: one insert for each definition, which ClickHouse takes as one block,
 * and so stores as one part for each partition.
 *
 * <p>A replacing table is simply sent its rows again. Any other is asked which versions it has. Its
 * inserts also carry a token, against one that stalls unseen and lands after its retry.
 */
final class Inserts {
  private static final Duration POLL = Duration.ofMillis(100);
  private static final Map<String, String> ONE_BLOCK =
      Map.of(
          "min_insert_block_size_rows",
          "2000000000",
          "min_insert_block_size_bytes",
          "0",
          "max_insert_block_size",
          "2000000000",
          "max_partitions_per_insert_block",
          "0",
          // A block may declare a narrower type than its column's.
          "input_format_native_allow_types_conversion",
          "1",
          "max_insert_threads",
          "1",
          // Replacing rows within the block would double the insert's cost. Merges do it anyway.
          "optimize_on_insert",
          "0",
          "max_execution_time",
          "0");

  private final ClickHouse clickhouse;
  private final Commit commit;
  private final String id;
  private final List<Element.Block> blocks;
  private final List<List<Element.Block>> byDefinition;

  Inserts(ClickHouse clickhouse, Commit commit) {
    this.clickhouse = clickhouse;
    this.commit = commit;
    this.id = "millrace-" + commit.last().id();
    this.blocks = commit.all(Element.Block.class);
    this.byDefinition =
        List.copyOf(
            blocks.stream()
                .collect(
                    Collectors.groupingBy(
                        Element.Block::table, LinkedHashMap::new, Collectors.toList()))
                .values());
  }

  void run() throws SQLException, InterruptedException {
    if (blocks.isEmpty()) {
      return;
    }
    TableDefinition table = blocks.get(0).table().definition();
    ClickHouseSql sql = clickhouse.sql();
    if (table.replacing() || !commit.uncertain()) {
      send(sql::insertTarget, id);
      return;
    }
    while (clickhouse.number(sql.countRunning(id)) > 0) {
      Thread.sleep(POLL.toMillis());
    }
    String pipeline = commit.before().pipeline();
    long lowest = blocks.stream().mapToLong(Element.Block::lowest).min().orElseThrow();
    long highest = blocks.stream().mapToLong(Element.Block::highest).max().orElseThrow();
    long rows = blocks.stream().mapToLong(Element.Block::rows).sum();
    // The second token is for rows that are missing although ClickHouse remembers the first.
    for (String token : List.of(id, id + "-" + UUID.randomUUID())) {
      long stored = clickhouse.number(sql.countVersions(table, pipeline, lowest, highest));
      if (stored >= rows) {
        return;
      }
      send(
          each ->
              stored == 0
                  ? sql.insertTarget(each)
                  : sql.insertMissingTarget(each, pipeline, lowest, highest),
          token);
    }
  }

  private void send(Function<TableDefinition, String> target, String token) throws SQLException {
    for (int i = 0; i < byDefinition.size(); i++) {
      TableDefinition table = byDefinition.get(i).get(0).table().definition();
      Map<String, String> settings = new HashMap<>(ONE_BLOCK);
      if (table.replacing()) {
        settings.put("insert_deduplicate", "0");
      } else {
        settings.put("insert_deduplicate", "1");
        settings.put("insert_deduplication_token", token + "-" + i);
      }
      clickhouse.insert(target.apply(table), byDefinition.get(i), token + "-" + i, settings);
    }
  }
}
