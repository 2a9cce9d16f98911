package io.millrace.sandbox.job;

import static io.millrace.sandbox.job.Contents.assertSame;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.sandbox.servers.PostgresDatabase;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The pipeline file changes while the job is stopped, and PostgreSQL goes on meanwhile. */
class RedefinitionTest {
  private static final String TABLES =
      """
      hierarchies:
        boards: {postgres: boards, parent: parent}
      tables:
        visits: {postgres: visits}
        posts: {postgres: posts, path: {hierarchy: boards, owners: board}, %s}
      """;

  private TestPipeline pipeline;
  private PostgresDatabase source;

  @BeforeEach
  void runAndStop() throws Exception {
    pipeline = new TestPipeline("redefined");
    source = pipeline.postgres();
    source.execute(
        """
        create table boards (id int primary key, parent int);
        create table posts (id int primary key, board int, score int not null);
        create table visits (id int primary key);
        insert into boards values (1, null), (2, null);
        insert into posts select n, 2, n % 10 from generate_series(1, 100) n\
        """);
    pipeline.define(TABLES.formatted("order-by: [path, id], filter: score < 7"));
    pipeline.start(1);
    pipeline.awaitCaughtUp();
    pipeline.stop();
    // A load begins at the end of this backlog, so the move comes some barriers before its floor.
    source.execute("update boards set parent = 1 where id = 2");
    source.execute("insert into visits select generate_series(1, 300000)");
  }

  @AfterEach
  void drop() throws Exception {
    pipeline.close();
  }

  @Test
  void aNewFilterBringsRowsInAndSweepsOthersOut() throws Exception {
    pipeline.define(TABLES.formatted("order-by: [path, id], filter: score > 3"));

    assertCatchesUpWith("score > 3");
  }

  @Test
  void aNewSortKeyIsRefusedUntilTheTableIsDropped() throws Exception {
    pipeline.define(TABLES.formatted("order-by: [path, score, id]"));
    assertThatThrownBy(() -> pipeline.start(1)).hasMessageContaining("drop it in ClickHouse");

    pipeline.clickHouse().execute("drop table posts");

    assertCatchesUpWith("true");
  }

  private void assertCatchesUpWith(String condition) throws Exception {
    pipeline.start(1);
    pipeline.awaitCaughtUp();
    for (String query : Reads.of("posts", "id", "path")) {
      assertSame(
          query,
          pipeline.clickHouse().rows(query),
          source.rows("select id, '1/2/' from posts where " + condition));
    }
  }
}
