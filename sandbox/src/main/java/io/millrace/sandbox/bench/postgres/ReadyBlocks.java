package io.millrace.sandbox.bench.postgres;

/** ClickHouse's half of the limit: the whole answer in its memory, sorted, ready to be inserted. */
final class ReadyBlocks {
  private static final long IDS_IN_A_BLOCK = 1_000_000;

  private final Copy copy;

  ReadyBlocks(Copy copy) {
    this.copy = copy;
  }

  void prepare() {
    copy.createEvents();
    for (long block = 0; block < count(); block++) {
      copy.target.execute("create table ready_%s as events engine Memory".formatted(block));
      copy.target.execute(
          "insert into ready_%s select %s, 0, 0 from %s where id > %s and id <= %s order by %s"
              .formatted(
                  block,
                  String.join(", ", copy.layout.events().columns()),
                  copy.source.tableFunction(copy.layout.events().truth()),
                  block * IDS_IN_A_BLOCK,
                  (block + 1) * IDS_IN_A_BLOCK,
                  copy.layout.sortKey()));
    }
  }

  void insert() {
    for (long block = 0; block < count(); block++) {
      // More threads would shuffle the rows.
      copy.target.execute(
          "insert into events select * from ready_%s settings max_threads = 1".formatted(block));
    }
  }

  private long count() {
    return 1 + (copy.source.lastId() - 1) / IDS_IN_A_BLOCK;
  }
}
