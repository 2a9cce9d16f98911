package io.millrace.sandbox.bench.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.millrace.connectors.row.Refusal;
import io.millrace.sandbox.SharedSandbox;
import io.millrace.sandbox.bench.method.Bench;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CopyTest {
  private static void assumeChecksum() {
    assumeTrue(
        SharedSandbox.postgres().database().number("show server_version_num") >= 180000,
        "The checksum needs crc32");
  }

  /** Nothing else runs Flink CDC's own readers, which a library's next release can break. */
  @Test
  void theStockJobCopiesEveryEvent(@TempDir Path dir) {
    assumeChecksum();
    var bench = new Bench(SharedSandbox.sandbox(), dir, dir, 1, 1, (workload, tool) -> true);
    try (var source = new Source(bench, 50, 1_000);
        var copy = new StockCopy(bench, source, Layout.MIRROR)) {
      copy.timeAndCheck();

      assertThat(copy.target.number("select count() from events final")).isEqualTo(1_200);
    }
  }

  @Test
  void aCopyWithOneWrongPathIsRefused(@TempDir Path dir) {
    assumeChecksum();
    var bench = new Bench(SharedSandbox.sandbox(), dir, dir, 1, 1, (workload, tool) -> true);
    try (var source = new Source(bench, 50, 1_000);
        var copy = new ViewsCopy(bench, source)) {
      copy.timeAndCheck();

      copy.target.execute("insert into events select * replace ('0/' as path) from events limit 1");
      copy.target.execute(
          """
          insert into events select * replace (1 as _version, 1 as _deleted) from events
          where path != '0/' and id in (select id from events where path = '0/')
          """);

      assertThat(copy.target.number("select count() from events final")).isEqualTo(1_200);
      assertThatThrownBy(copy::check).isInstanceOf(Refusal.class).hasMessageContaining("events");
    }
  }

  @Test
  void everyUpdateAndDeleteOfABacklogFindsItsRows(@TempDir Path dir) {
    try (var source =
        new Source(
            new Bench(SharedSandbox.sandbox(), dir, dir, 1, 1, (workload, tool) -> true), 0, 0)) {
      source.database().execute("create publication counted for table events");
      source.database().execute("select pg_create_logical_replication_slot('counted', 'pgoutput')");
      source.database().execute("call write_backlog(7, 3)");
      source.database().execute("checkpoint");

      assertThat(
              source
                  .database()
                  .value(
                      """
                      select string_agg(kind || count, ' ' order by kind)
                      from (select chr(get_byte(data, 0)) as kind, count(*)
                            from pg_logical_slot_get_binary_changes(
                              'counted', null, null, 'proto_version', '1', 'publication_names', 'counted')
                            group by 1) kinds
                      where kind in ('C', 'D', 'I', 'U')
                      """))
          .isEqualTo("C71 D21 I168 U22");
    }
  }
}
