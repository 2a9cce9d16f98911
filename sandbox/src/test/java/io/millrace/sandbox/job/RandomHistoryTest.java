package io.millrace.sandbox.job;

import static io.millrace.sandbox.job.Contents.assertSame;
import static java.util.stream.Collectors.joining;

import io.millrace.sandbox.job.World.Item;
import io.millrace.sandbox.job.World.Shape;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * The whole job against {@link World}, through every kind of upset. A seed fixes the changes and
 * the order of the upsets, but not where the barriers fall. For more, give {@code
 * -Dmillrace.seeds=100} and {@code -Dmillrace.firstSeed=3}.
 */
class RandomHistoryTest {
  private static final int PAUSE_MILLIS = 15;
  private static final int TRANSACTIONS_PER_UPSET = 25;

  private static final List<Layout> LAYOUTS =
      List.of(
          new Layout("by_path", "order-by: [path, id]", item -> true),
          new Layout("by_id", "order-by: [id]", item -> true),
          new Layout(
              "by_nullable",
              "order-by: [rank, id], partition-by: shelf, filter: kind != 0",
              item -> !Objects.equals(item.kind(), 0L)),
          new Layout(
              "by_path_in_shelves",
              "order-by: [path, rank, id], partition-by: shelf, filter: kind > 0",
              item -> item.kind() != null && item.kind() > 0),
          new Layout(
              "by_id_in_paths", "order-by: [id], partition-by: CRC32(path) % 2", item -> true),
          new Layout(
              "by_path_in_paths",
              "order-by: [rank, path, id], partition-by: CRC32(path) % 2",
              item -> true));

  /** Waits a moment for a chunk of the items to be copied, and ends that connection. */
  private static final String CUT_COPY =
      """
      create function cut_copy(millis int) returns boolean language plpgsql as $$
      begin
        for attempt in 1..millis loop
          perform pg_stat_clear_snapshot(), pg_sleep(0.001);
          perform pg_terminate_backend(pid) from pg_stat_activity
            where datname = current_database() and state = 'active' and query like 'copy %items%';
          if found then return true; end if;
        end loop;
        return false;
      end $$\
      """;

  private record Layout(String table, String settings, Predicate<Item> keeps) {}

  private enum Upset {
    CUT_STREAM,
    REPLACE_TASK_MANAGER,
    CRASH_AND_RESCALE,
    STOP_AND_RESCALE,
    REWRITE_TABLES,
    TRUNCATE_LINKS
  }

  private TestPipeline pipeline;
  private Connection connection;
  private Random random;
  private World world;
  private long seed;
  private int parallelism;
  private int taskManager;

  static LongStream seeds() {
    return LongStream.iterate(Long.getLong("millrace.firstSeed", 1), seed -> seed + 1)
        .limit(Long.getLong("millrace.seeds", 1));
  }

  @BeforeEach
  void connect() throws Exception {
    pipeline = new TestPipeline("history");
    connection = pipeline.postgres().connect();
  }

  @AfterEach
  void drop() throws Exception {
    connection.close();
    pipeline.close();
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void everyTableEqualsThePlainMapsWhateverHappens(long seed) throws Exception {
    this.seed = seed;
    random = new Random(seed);
    world = new World(random);
    execute(World.SCHEMA + world.populate() + CUT_COPY);
    pipeline.define(yaml());
    parallelism = (int) (seed % 3);
    startRescaled();
    writeThroughFirstLoad();

    List<Upset> upsets = new ArrayList<>(List.of(Upset.values()));
    Collections.shuffle(upsets, random);
    for (int i = 0; i < upsets.size(); i++) {
      write(TRANSACTIONS_PER_UPSET);
      cause(upsets.get(i));
      write(TRANSACTIONS_PER_UPSET);
      if (i % 2 == 1) {
        pipeline.awaitCaughtUp();
        assertEqualTables("after " + upsets.subList(0, i + 1));
      }
    }
  }

  private Shape shapeOf(Layout layout) {
    return Shape.values()[(int) ((seed + LAYOUTS.indexOf(layout)) % Shape.values().length)];
  }

  private String yaml() {
    StringBuilder yaml = new StringBuilder("hierarchies:\n");
    for (Shape shape : Shape.values()) {
      yaml.append(
          "  %1$s: {postgres: nodes, %2$s, paths-table: %1$s_nodes, links: {links: {postgres: links, node: node, paths-table: %1$s_links}}}\n"
              .formatted(shape, shape.settings));
    }
    yaml.append("tables:\n  nodes: {postgres: nodes, path: {hierarchy: PARENT, owners: id}}\n");
    for (Layout layout : LAYOUTS) {
      yaml.append(
          "  %s: {postgres: items, exclude: ballast, %s, path: {hierarchy: %s, owners: [{column: link, link: links}, node]}}\n"
              .formatted(layout.table(), layout.settings(), shapeOf(layout)));
    }
    return yaml.toString();
  }

  /** The changes do not depend on how long the job takes to start: only their pace does. */
  private void writeThroughFirstLoad() throws Exception {
    pipeline.await(
        "streaming",
        () ->
            execute(
                "select exists (select from pg_stat_activity"
                    + " where datname = current_database() and query like 'START_REPLICATION%')"));
    boolean isCut = false;
    for (int i = 0; i < 4 * TRANSACTIONS_PER_UPSET; i++) {
      if (isCut) {
        write(1);
      } else {
        execute(world.change());
        isCut = execute("select cut_copy(30)");
      }
    }
  }

  private void cause(Upset upset) throws Exception {
    switch (upset) {
      case CUT_STREAM ->
          pipeline.await(
              "a stream to cut",
              () ->
                  execute(
                      "select coalesce(bool_or(pg_terminate_backend(active_pid)), false)"
                          + " from pg_replication_slots where database = current_database()"));
      case REPLACE_TASK_MANAGER -> {
        pipeline.job().cluster().terminateTaskManager(taskManager++).get();
        pipeline.job().cluster().startTaskManager();
      }
      case CRASH_AND_RESCALE -> {
        pipeline.crash();
        startRescaled();
      }
      case STOP_AND_RESCALE -> {
        pipeline.stop();
        startRescaled();
      }
      case REWRITE_TABLES ->
          execute("vacuum full " + (random.nextBoolean() ? "nodes, " : "") + "items");
      case TRUNCATE_LINKS -> execute(world.truncateLinks());
    }
  }

  private void startRescaled() throws Exception {
    parallelism = parallelism % 3 + 1;
    taskManager = 0;
    pipeline.start(parallelism);
    pipeline.allowFailovers();
  }

  private void write(int transactions) throws Exception {
    for (int i = 0; i < transactions; i++) {
      execute(world.change());
      Thread.sleep(PAUSE_MILLIS);
    }
  }

  /** Runs one transaction. If it is a query, returns its truth. */
  private boolean execute(String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      if (!statement.execute(sql)) {
        return false;
      }
      ResultSet answer = statement.getResultSet();
      return answer.next() && answer.getBoolean(1);
    }
  }

  private void assertEqualTables(String when) {
    for (Shape shape : Shape.values()) {
      assertHolds(
          when, shape + "_nodes", "path", world.nodes.keySet(), id -> world.pathOfNode(shape, id));
      assertHolds(
          when,
          shape + "_links",
          "path",
          world.links.keySet(),
          id -> world.pathOfNode(shape, world.links.get(id)));
    }
    assertHolds(
        when, "nodes", "path", world.nodes.keySet(), id -> world.pathOfNode(Shape.PARENT, id));
    String values =
        Stream.of("link", "node", "shelf", "rank", "kind")
            .map("ifNull(toString(%s), 'null')"::formatted)
            .collect(joining(", ", "concat_ws(' ', ", ", path)"));
    for (Layout layout : LAYOUTS) {
      assertHolds(
          when,
          layout.table(),
          values,
          world.items.keySet().stream()
              .filter(id -> layout.keeps().test(world.items.get(id)))
              .toList(),
          id -> describe(world.items.get(id), shapeOf(layout)));
    }
  }

  private String describe(Item item, Shape shape) {
    return Stream.of(item.link(), item.node(), item.shelf(), item.rank(), item.kind())
        .map(String::valueOf)
        .collect(joining(" ", "", " " + world.pathOfItem(shape, item)));
  }

  private void assertHolds(
      String when, String table, String value, Collection<Long> ids, Function<Long, String> of) {
    List<List<String>> expected =
        ids.stream().map(id -> List.of(id.toString(), of.apply(id))).toList();
    for (String query : Reads.of(table, "id", value)) {
      assertSame(
          "Seed %d, %s: %s".formatted(seed, when, query),
          pipeline.clickHouse().rows(query),
          expected);
    }
  }
}
