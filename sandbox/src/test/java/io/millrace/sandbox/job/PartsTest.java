package io.millrace.sandbox.job;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.sandbox.servers.ClickHouseDatabase;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PartsTest {
  private static final int ROWS = 60_000;
  private static final int MANY_PARTITIONS = 120;

  @ParameterizedTest
  @ValueSource(ints = {1, 3})
  void aBatchMakesOnePartForEachPartition(int parallelism) throws Exception {
    try (TestPipeline pipeline = new TestPipeline("parts")) {
      ClickHouseDatabase target = pipeline.clickHouse();
      pipeline
          .postgres()
          .execute(
              """
              create table few (id int primary key, shelf int not null, filler text);
              create table many (like few including all)\
              """);
      pipeline.define(
          """
          tables:
            few: {postgres: few, partition-by: shelf}
            many: {postgres: many, partition-by: shelf}
          """);
      pipeline.start(parallelism);
      pipeline.awaitCaughtUp();
      target.execute("system stop merges few");
      target.execute("system stop merges many");

      // The partition is a placement, so the rows spread over all writers, in several blocks each.
      pipeline
          .postgres()
          .execute(
              """
              insert into few select n, n %% 4, repeat('x', 300) from generate_series(1, %d) n;
              insert into many select n, n from generate_series(1, %d) n\
              """
                  .formatted(ROWS, MANY_PARTITIONS));
      pipeline.awaitCaughtUp();

      assertThat(target.number("select count() from few final")).isEqualTo(ROWS);
      assertThat(target.number("select uniqExact(_partition_id) from many final"))
          .isEqualTo(MANY_PARTITIONS);
      // A batch holds whole epochs.
      assertThat(
              target.rows(
                  """
                  select shelf, bitShiftRight(_version, 32) as epoch, groupUniqArray(_part) as parts
                  from few group by shelf, epoch having length(parts) > 1\
                  """))
          .isEmpty();
      target.execute("system flush logs");
      String newParts =
          " from system.part_log where database = currentDatabase() and table = 'few' and event_type = 'NewPart'";
      assertThat(target.number("select sum(rows)" + newParts)).isEqualTo(ROWS);
      assertThat(target.number("select count()" + newParts))
          .isEqualTo(target.number("select uniqExact(query_id, partition_id)" + newParts));
    }
  }
}
