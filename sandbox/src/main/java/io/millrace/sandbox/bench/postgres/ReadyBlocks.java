package io.millrace.sandbox.bench.postgres;

import io.millrace.sandbox.servers.ClickHouseDatabase;
import io.millrace.sandbox.servers.ClickHouseServer;

/** ClickHouse's half of the limit: the whole answer in its memory, sorted, ready to be inserted. */
final class ReadyBlocks {
  private static final long IDS_IN_A_BLOCK = 1_000_000;

  private final ClickHouseServer server;
  private final ClickHouseDatabase ready;
  private final long count;

  ReadyBlocks(ClickHouseServer server, Source source, Layout layout) {
    this.server = server;
    ready = server.createDatabase("ready");
    count = 1 + (source.lastId() - 1) / IDS_IN_A_BLOCK;
    layout.createEvents(ready);
    for (long block = 0; block < count; block++) {
      ready.execute("create table block_%s as events engine Memory".formatted(block));
      ready.execute(
          "insert into block_%s select %s, 0, 0 from %s where id > %s and id <= %s order by %s"
              .formatted(
                  block,
                  String.join(", ", layout.events().columns()),
                  source.tableFunction(layout.events().truth()),
                  block * IDS_IN_A_BLOCK,
                  (block + 1) * IDS_IN_A_BLOCK,
                  layout.sortKey()));
    }
  }

  void insertInto(ClickHouseDatabase target) {
    for (long block = 0; block < count; block++) {
      // More threads would shuffle the rows.
      target.execute(
          "insert into events select * from %s.block_%s settings max_threads = 1"
              .formatted(ready.name(), block));
    }
  }

  void drop() {
    server.dropDatabase(ready);
  }
}
