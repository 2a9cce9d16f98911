package io.millrace.job.hierarchy;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.connectors.row.Rows;
import io.millrace.connectors.row.Table;
import io.millrace.job.state.MapStore;
import io.millrace.job.state.Pages;
import io.millrace.job.state.Row;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class TreeTest {
  private static final Table BY_PARENT =
      Forum.feed(Forum.BOARDS.name(), "Int64", "Nullable(Int64)");

  private record Node(long prefix, @Nullable Long parent) {}

  /** A tree that is fed through a keeper, as in the job. */
  private static final class Fed {
    final Tree tree;
    final Members threads;
    private final Keeper keeper;
    private long version;

    Fed(@Nullable String ancestors, @Nullable String parent, @Nullable String prefix) {
      Hierarchy hierarchy =
          new Hierarchy(
              "boards",
              Forum.HIERARCHY.source(),
              ancestors,
              parent,
              prefix,
              null,
              Forum.HIERARCHY.links());
      tree = new Tree(hierarchy);
      threads = tree.links.get(0);
      keeper =
          new Keeper(
              List.of(hierarchy),
              new Pages(new MapStore(), 1000),
              rows ->
                  (rows.tableName().equals(threads.name) ? threads : tree.nodes)
                      .apply((Rows) rows));
    }

    void put(Table table, @Nullable Object... values) {
      keeper.accept(Row.encode(table, 1, List.of(Row.live(version += 4, values))));
    }

    void delete(Table table, long id) {
      keeper.accept(Row.encode(table, 1, List.of(Row.tombstone(version += 4, id))));
    }

    @Nullable String path(long node) {
      return tree.pathOf(tree.nodes, node);
    }
  }

  @Test
  void ancestorsAreThePathWhetherOrNotTheyExist() {
    Fed fed = new Fed("ids", null, "realm");
    Table table = Forum.feed(Forum.BOARDS.name(), "Int64", "Array(Nullable(Int64))");

    fed.put(table, 5L, 7L, List.of(Long.MAX_VALUE, -2L, 5L));
    fed.put(table, 6L, 0L, List.of());

    assertThat(fed.path(5)).isEqualTo("7/9223372036854775807/-2/5/");
    assertThat(fed.path(6)).isEqualTo("0/");
    assertThat(fed.path(-2)).isNull();
  }

  @Property(seed = "7", tries = 200)
  void aChainOfAnyLengthIntoACircleOfAnyLengthLeadsNowhere(
      @ForAll @IntRange(max = 30) int tail, @ForAll @IntRange(min = 1, max = 30) int circle) {
    Fed fed = new Fed(null, "parent", null);
    for (long id = 1; id <= tail + circle; id++) {
      fed.put(Forum.BOARDS, id, id < tail + circle ? id + 1 : tail + 1L);
    }

    assertThat(fed.path(1)).isEqualTo("0/");
  }

  @Test
  void aChangeTouchesWhatHangsFromItAndNothingElse() {
    Fed fed = new Fed(null, "parent", null);
    for (long id = 1; id <= 7; id++) {
      fed.put(Forum.BOARDS, id, id == 1 ? null : Long.valueOf(id / 2));
      fed.put(Forum.THREADS, 10 * id, id);
    }
    fed.tree.members().forEach(Members::takeTouched);

    fed.put(Forum.BOARDS, 2L, 3L);
    fed.tree.spreadChanges();

    assertThat(Set.copyOf(fed.tree.nodes.takeTouched())).containsOnly(2L, 4L, 5L);
    assertThat(Set.copyOf(fed.threads.takeTouched())).containsOnly(20L, 40L, 50L);
  }

  /** Few boards and many threads, so that some boards have long lists of them. */
  @Property(seed = "8", tries = 60)
  void pathsFollowTheParentsAndEveryPathThatChangesIsTouched(
      @ForAll Random random, @ForAll @IntRange(min = 1, max = 25) int boards) {
    Fed fed = new Fed(null, "parent", "realm");
    Map<Long, Node> nodes = new HashMap<>();
    Map<Long, Long> threads = new HashMap<>();
    Map<Long, String> nodePaths = Map.of();
    Map<Long, String> threadPaths = Map.of();
    for (int epoch = 0; epoch < 40; epoch++) {
      for (int left = random.nextInt(4); left > 0; left--) {
        long id = 99L * random.nextInt(boards) - 200;
        Long parent = random.nextInt(4) == 0 ? null : 99L * random.nextInt(boards) - 200;
        if (random.nextInt(6) == 0) {
          nodes.remove(id);
          fed.delete(BY_PARENT, id);
        } else {
          nodes.put(id, new Node(random.nextInt(3), parent));
          fed.put(BY_PARENT, id, nodes.get(id).prefix(), parent);
        }
      }
      for (int left = random.nextInt(20); left > 0; left--) {
        long id = 7L * random.nextInt(200);
        if (random.nextInt(6) == 0) {
          threads.remove(id);
          fed.delete(Forum.THREADS, id);
        } else {
          threads.put(id, 99L * random.nextInt(boards) - 200);
          fed.put(Forum.THREADS, id, threads.get(id));
        }
      }
      fed.tree.spreadChanges();

      Map<Long, String> nextNodes =
          nodes.keySet().stream().collect(Collectors.toMap(id -> id, id -> path(nodes, id)));
      Map<Long, String> nextThreads =
          threads.keySet().stream()
              .collect(Collectors.toMap(id -> id, id -> path(nodes, threads.get(id))));
      compare(fed.tree, fed.tree.nodes, nodePaths, nextNodes);
      compare(fed.tree, fed.threads, threadPaths, nextThreads);
      nodePaths = nextNodes;
      threadPaths = nextThreads;
    }
  }

  private static String path(Map<Long, Node> nodes, long id) {
    String path = "";
    Set<Long> seen = new HashSet<>();
    for (long at = id; nodes.containsKey(at) && seen.add(at); at = nodes.get(at).parent()) {
      path = at + "/" + path;
      if (nodes.get(at).parent() == null) {
        return nodes.get(at).prefix() + "/" + path;
      }
    }
    return "0/";
  }

  private static void compare(
      Tree tree, Members members, Map<Long, String> before, Map<Long, String> now) {
    Set<Long> ids = new HashSet<>(before.keySet());
    ids.addAll(now.keySet());
    ids.forEach(id -> assertThat(tree.pathOf(members, id)).isEqualTo(now.get(id)));
    ids.removeIf(id -> Objects.equals(before.get(id), now.get(id)));
    ids.removeAll(members.takeTouched());
    assertThat(ids).as("changed, but not touched").isEmpty();
  }
}
