package io.millrace.sandbox.bench.method;

import io.millrace.sandbox.servers.ClickHouseDatabase;
import io.millrace.sandbox.servers.ClickHouseServer;
import java.util.function.Consumer;

/** ClickHouse's half of a limit: the whole answer in its memory, sorted, ready to be inserted. */
public final class ReadyBlocks implements AutoCloseable {
  private static final long NUMBERS_IN_A_BLOCK = 1_000_000;

  private final ClickHouseServer server;
  private final String table;
  private final ClickHouseDatabase ready;
  private final long count;

  /** The query for the answer's rows whose numbers lie in a range, in the table's order. */
  public interface Answer {
    String between(long from, long before);
  }

  /**
   * @param create creates the table in a database
   * @param end more than the number of any row
   */
  public ReadyBlocks(
      ClickHouseServer server,
      String table,
      Consumer<ClickHouseDatabase> create,
      long end,
      Answer answer) {
    this.server = server;
    this.table = table;
    ready = server.createDatabase("ready");
    count = 1 + (end - 1) / NUMBERS_IN_A_BLOCK;
    create.accept(ready);
    for (long block = 0; block < count; block++) {
      long from = block * NUMBERS_IN_A_BLOCK;
      ready.execute("create table block_%s as %s engine Memory".formatted(block, table));
      ready.execute(
          "insert into block_%s %s"
              .formatted(block, answer.between(from, from + NUMBERS_IN_A_BLOCK)));
    }
  }

  public void insertInto(ClickHouseDatabase target) {
    for (long block = 0; block < count; block++) {
      // More threads would shuffle the rows.
      target.execute(
          "insert into %s select * from %s.block_%s settings max_threads = 1"
              .formatted(table, ready.name(), block));
    }
  }

  @Override
  public void close() {
    server.dropDatabase(ready);
  }
}
