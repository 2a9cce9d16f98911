package io.millrace.job.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.connectors.postgres.catalog.TableName;
import io.millrace.connectors.postgres.feed.Feed;
import io.millrace.connectors.row.BadSetting;
import io.millrace.connectors.row.Layout;
import io.millrace.connectors.row.Mode;
import io.millrace.connectors.row.PathColumn;
import io.millrace.job.hierarchy.Hierarchy;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PipelineFileTest extends PipelineFiles {
  private static final String FORUM =
      HEAD
          + """
          hierarchies:
            boards:
              postgres: forum.boards
              ancestors: lineage
              prefix: site_id
              paths-table: board_paths
              links:
                threads:
                  postgres: forum.threads
                  node: board_id
                  paths-table: thread_paths
            staff: {postgres: staff, parent: boss_id}
          tables:
            posts:
              postgres: forum.posts
              path:
                hierarchy: boards
                owners:
                  - {column: thread_id, link: threads}
                  - {column: board_id}
              order-by: [path, id]
              partition-by: toYear(posted_at)
              filter: >
                kind in [1, 2] &&
                hidden_at == null
            reviews:
              postgres: reviews
              path: {hierarchy: staff, column: chain, owners: author_id}
          """;

  @Test
  void readsHierarchies() {
    assertThat(read(FORUM).hierarchies())
        .containsExactly(
            new Hierarchy(
                "boards",
                new TableName("forum", "boards"),
                "lineage",
                null,
                "site_id",
                "board_paths",
                List.of(
                    new Hierarchy.Link(
                        "threads", new TableName("forum", "threads"), "board_id", "thread_paths"))),
            new Hierarchy(
                "staff", new TableName("public", "staff"), null, "boss_id", null, null, List.of()));
  }

  @Test
  void readsATableWithAPath() {
    PathColumn path =
        new PathColumn(
            "path",
            List.of(
                new PathColumn.Owner("thread_id", "hierarchies/boards/links/threads"),
                new PathColumn.Owner("board_id", "hierarchies/boards")));

    assertThat(read(FORUM).feeds().get(0))
        .isEqualTo(
            new Feed(
                "posts",
                new TableName("forum", "posts"),
                null,
                List.of(),
                List.of(),
                "kind in [1, 2] && hidden_at == null",
                new Layout(Mode.MIRROR, List.of("path", "id"), "toYear(posted_at)", path),
                List.of("hierarchies/boards", "hierarchies/boards/links/threads")));
  }

  @Test
  void aPathHasAnyNameAndAnOwnerMayBeJustAColumn() {
    assertThat(read(FORUM).feeds().get(1).layout().path())
        .isEqualTo(
            new PathColumn(
                "chain", List.of(new PathColumn.Owner("author_id", "hierarchies/staff"))));
  }

  @Test
  void theSmallestFileIsAMirrorCheckpointedEachSecond() {
    Pipeline pipeline = read(HEAD + TABLES);

    assertThat(pipeline.name()).isEqualTo("shop");
    assertThat(pipeline.checkpointInterval()).isEqualTo(Duration.ofSeconds(1));
    assertThat(pipeline.feeds())
        .containsExactly(Feed.mirror("orders", new TableName("public", "orders")));
  }

  @Test
  void readsTheCheckpointInterval() {
    assertThat(read(HEAD + TABLES + "checkpoint-interval: 250ms").checkpointInterval())
        .isEqualTo(Duration.ofMillis(250));
    assertThat(mistake(HEAD + TABLES + "checkpoint-interval: 5"))
        .startsWith("pipeline.yaml:5: checkpoint-interval: 5 has no unit.");
    assertThat(mistake(HEAD + TABLES + "checkpoint-interval: 9ms")).endsWith("Use 10ms or more.");
  }

  @Test
  void aNameFitsASlot() {
    String longest = "n".repeat(54);
    assertThat(read(FORUM.replace("name: shop", "name: " + longest)).name()).isEqualTo(longest);
    assertThat(mistake(FORUM.replace("name: shop", "name: n" + longest)))
        .contains("54 characters at most");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          name: shop | name: My-Shop | 1 | Use `name: my_shop`.
          name: shop | ~#~ | 2 | name is missing.
          tables: | tabels: | 16 | there is no key "tabels". Did you mean "tables"?
          order-by | order_by | 24 | table "posts": there is no key "order_by". Did you mean "order-by"?
          postgres: {url | x-old: {url | 4 | the file has no postgres section
          postgres: forum.posts | ~#~ | 17 | table "posts": it has no source.
          postgres: forum.posts | postgres: forum. | 18 | Write `postgres: SCHEMA.TABLE`.
          ancestors: lineage | ~#~ | 5 | hierarchy "boards": it has neither ancestors nor parent.
          prefix: site_id | parent: up | 8 | ancestors and parent cannot both be given.
          node: board_id | ~#~ | 11 | hierarchy "boards", link "threads": node is missing.
          staff: { | a/b: { | 15 | its name holds a /.
          hierarchy: boards | hierarchy: board | 20 | there is no hierarchy "board". Did you mean "boards"?
          link: threads | link: thread | 22 | there is no link "thread". Did you mean "threads"?
          owners: author_id | owners: {column: a, link: b} | 31 | there is no link "b". Define it
          owners: author_id | owners: [] | 31 | owners is empty.
          reviews: | posts: | 29 | "posts" is already given on line 17.
          reviews: | _millrace_x: | 29 | Millrace's own tables
          reviews: | hierarchies/staff: | 29 | Millrace's own tables
          board_paths | _millrace_commits | 9 | Millrace's own tables
          reviews: | board_paths: | 29 | already the paths-table of hierarchy "boards" (line 9).
          thread_paths | board_paths | 14 | already the paths-table of hierarchy "boards" (line 9).
          """)
  void aMistakeHasItsLineAndRemedy(String right, String wrong, int line, String explanation) {
    assertThat(mistake(FORUM.replace(right, wrong)))
        .startsWith("pipeline.yaml:" + line + ": ")
        .contains(explanation);
  }

  @Test
  void aFileWithoutTablesIsRefused() {
    assertThat(mistake(HEAD)).contains("there are no tables");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          posts | order-by | pipeline.yaml:24: table "posts": no.
          posts | columns | pipeline.yaml:17: table "posts": no.
          hierarchies/boards | prefix | pipeline.yaml:8: hierarchy "boards": no.
          hierarchies/boards/links/threads | node | pipeline.yaml:13: hierarchy "boards", link "threads": no.
          board_paths | paths-table | pipeline.yaml:9: hierarchy "boards": no.
          gone | filter | pipeline.yaml: table "gone": no.
          """)
  void locatesALaterComplaint(String table, String setting, String expected) {
    assertThat(message(read(FORUM).locate(new BadSetting(table, setting, "no."))))
        .isEqualTo(expected);
  }
}
