package io.millrace.sandbox.job;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Nodes, links and items in plain maps. Each random change is made to the maps, and returned as the
 * SQL that makes it in PostgreSQL.
 */
final class World {
  /** With one item to a block, there are enough for several chunks. */
  static final String SCHEMA =
      """
      create table nodes (id bigint primary key, parent bigint, realm int, ancestors bigint[]);
      create table links (id int primary key, node bigint);
      create table items (id bigint primary key, link int, node bigint, shelf int, rank int, kind int,
                          ballast char(600) default '') with (fillfactor = 10);
      """;

  private static final int NODES = 30;
  private static final int LINKS = 60;
  private static final int ITEMS = 5_000;

  /** Spreads a few ids over many pages, and so over all subtasks. */
  private static final long STRIDE = 101;

  final Map<Long, Node> nodes = new TreeMap<>();
  final Map<Long, @Nullable Long> links = new TreeMap<>();
  final Map<Long, Item> items = new TreeMap<>();
  private final Random random;
  private final StringBuilder sql = new StringBuilder();

  record Node(@Nullable Long parent, @Nullable Long realm) {}

  record Item(
      @Nullable Long link,
      @Nullable Long node,
      @Nullable Long shelf,
      @Nullable Long rank,
      @Nullable Long kind) {}

  /** The ways to define a hierarchy on the same nodes. */
  enum Shape {
    ANCESTORS("ancestors: ancestors"),
    PARENT_AND_PREFIX("parent: parent, prefix: realm"),
    PARENT("parent: parent"),
    ANCESTORS_AND_PREFIX("ancestors: ancestors, prefix: realm");

    final String settings;

    Shape(String settings) {
      this.settings = settings;
    }
  }

  World(Random random) {
    this.random = random;
  }

  String pathOfNode(Shape shape, @Nullable Long id) {
    if (id == null || !nodes.containsKey(id)) {
      return "0/";
    }
    List<Long> chain = chainTo(id);
    Node top = nodes.get(chain.get(0));
    String ids = chain.stream().map(each -> each + "/").collect(joining());
    return switch (shape) {
      case ANCESTORS -> ids;
      case ANCESTORS_AND_PREFIX -> prefix(nodes.get(id)) + ids;
      case PARENT -> top.parent() == null ? ids : "0/";
      case PARENT_AND_PREFIX -> top.parent() == null ? prefix(top) + ids : "0/";
    };
  }

  String pathOfItem(Shape shape, Item item) {
    if (item.link() != null && item.link() != 0) {
      return pathOfNode(shape, links.get(item.link()));
    }
    return pathOfNode(shape, item.node());
  }

  private static String prefix(Node node) {
    return (node.realm() == null ? 0 : node.realm()) + "/";
  }

  /** From as high as the parents lead, without a repeat, down to the node. */
  private List<Long> chainTo(long id) {
    Set<Long> seen = new LinkedHashSet<>();
    List<Long> chain = new ArrayList<>();
    for (Long at = id; at != null && nodes.containsKey(at) && seen.add(at); ) {
      chain.add(0, at);
      at = nodes.get(at).parent();
    }
    return chain;
  }

  /** Fills the tables, with gaps for the parents and owners that come late. */
  String populate() {
    for (int i = 1; i <= NODES; i++) {
      Long parent = i <= 4 ? null : Long.valueOf(STRIDE * (1 + random.nextInt(i - 1)));
      if (i % 9 != 0) {
        putNode(STRIDE * i, new Node(parent, small(3)));
      }
    }
    for (int i = 0; i < LINKS; i++) {
      putLink(someLink(), someNode());
    }
    for (long id = 0; id < ITEMS; id++) {
      putItem(id, someItem());
    }
    return take();
  }

  /** A few changes, for one transaction. */
  String change() {
    for (int left = 1 + random.nextInt(4); left > 0; left--) {
      if (random.nextInt(3) == 0) {
        changeHierarchy();
      } else {
        // Half of the changes fall on a few keys, so that they meet each other.
        long first = random.nextInt(random.nextBoolean() ? 20 : ITEMS + 500);
        int how = random.nextInt(7);
        for (long id = first + random.nextInt(12); id >= first; id--) {
          changeItem(id, how);
        }
      }
    }
    return take();
  }

  String truncateLinks() {
    links.clear();
    sql.append("truncate links;");
    for (int i = 0; i < LINKS / 2; i++) {
      putLink(someLink(), someNode());
    }
    return take();
  }

  private void changeHierarchy() {
    long id = someNode();
    Node node = nodes.getOrDefault(id, new Node(null, null));
    switch (random.nextInt(12)) {
      case 0 -> delete("nodes", nodes, id);
      case 1 -> delete("links", links, someLink());
      case 2, 3 -> putLink(someLink(), random.nextInt(8) == 0 ? null : someNode());
      case 4 -> putNode(id, new Node(node.parent(), small(3)));
      case 5, 6 -> putNode(id, new Node(null, node.realm()));
      case 7 -> closeCircle(id);
      case 8 -> changeKey("nodes", nodes, id, someNode());
      default -> putNode(id, new Node(someNode(), node.realm()));
    }
  }

  private void closeCircle(long id) {
    if (nodes.containsKey(id)) {
      List<Long> chain = chainTo(id);
      long above = chain.get(random.nextInt(chain.size()));
      putNode(above, new Node(id, nodes.get(above).realm()));
    }
  }

  private void changeItem(long id, int how) {
    Item old = items.get(id);
    Item other = someItem();
    if (old == null) {
      putItem(id, other);
      return;
    }
    switch (how) {
      case 0 -> delete("items", items, id);
      case 1 -> changeKey("items", items, id, random.nextInt(2 * ITEMS));
      case 2 ->
          putItem(id, new Item(other.link(), other.node(), old.shelf(), old.rank(), old.kind()));
      case 3 ->
          putItem(id, new Item(old.link(), old.node(), other.shelf(), old.rank(), old.kind()));
      case 4 ->
          putItem(id, new Item(old.link(), old.node(), old.shelf(), other.rank(), old.kind()));
      case 5 ->
          putItem(id, new Item(old.link(), old.node(), old.shelf(), old.rank(), other.kind()));
      default -> {
        delete("items", items, id);
        putItem(id, other);
      }
    }
  }

  private Item someItem() {
    Long link = random.nextBoolean() ? Long.valueOf(someLink()) : small(1);
    Long node = random.nextInt(5) > 0 ? Long.valueOf(someNode()) : small(1);
    return new Item(link, node, small(2), small(4), small(3));
  }

  private long someNode() {
    return STRIDE * (1 + random.nextInt(NODES));
  }

  /** Some are also the ids of nodes, which must not be taken for them. */
  private long someLink() {
    return STRIDE * (1 + random.nextInt(LINKS));
  }

  /** NULL, or a number from 0 up to the bound. */
  private @Nullable Long small(int bound) {
    long value = random.nextInt(bound + 1);
    return value == bound ? null : Long.valueOf(value);
  }

  private void putNode(long id, Node node) {
    nodes.put(id, node);
    upsert("nodes", "parent, realm", id, node.parent(), node.realm());
  }

  private void putLink(long id, @Nullable Long node) {
    links.put(id, node);
    upsert("links", "node", id, node);
  }

  private void putItem(long id, Item item) {
    items.put(id, item);
    upsert(
        "items",
        "link, node, shelf, rank, kind",
        id,
        item.link(),
        item.node(),
        item.shelf(),
        item.rank(),
        item.kind());
  }

  private void upsert(String table, String columns, long id, @Nullable Long... values) {
    sql.append(
        "insert into %1$s (id, %2$s) values (%3$d, %4$s) on conflict (id) do update set (%2$s) = row(%4$s);"
            .formatted(
                table, columns, id, Stream.of(values).map(String::valueOf).collect(joining(", "))));
  }

  private void delete(String table, Map<Long, ?> rows, long id) {
    rows.remove(id);
    sql.append("delete from %s where id = %d;".formatted(table, id));
  }

  private <R> void changeKey(String table, Map<Long, R> rows, long from, long to) {
    if (rows.containsKey(from) && !rows.containsKey(to)) {
      rows.put(to, rows.remove(from));
      sql.append("update %s set id = %d where id = %d;".formatted(table, to, from));
    }
  }

  /** Brings the ancestors up to date, as an application would, and ends the transaction. */
  private String take() {
    for (long id : nodes.keySet()) {
      sql.append(
          "update nodes set ancestors = array%1$s where id = %2$d and ancestors is distinct from array%1$s::bigint[];"
              .formatted(chainTo(id), id));
    }
    String taken = sql.toString();
    sql.setLength(0);
    return taken;
  }
}
