package io.millrace.job.hierarchy;

import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.util.List;
import java.util.function.LongConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One hierarchy on the heap: what a path is, and whose paths a change can alter. */
final class Tree {
  /** The path of an owner that is unknown, or whose chain of parents is broken or circular. */
  static final String NOWHERE = "0/";

  final Members nodes;
  final List<Members> links;

  private final int prefixes;
  private final boolean hasParents;
  private final LongArrayList integers = new LongArrayList();
  private final LongArrayList chain = new LongArrayList();
  private final StringBuilder text = new StringBuilder();

  Tree(Hierarchy hierarchy) {
    prefixes = hierarchy.prefix() == null ? 0 : 1;
    hasParents = hierarchy.parent() != null;
    nodes = new Members(hierarchy.nodeIds(), hasParents ? prefixes : Members.NO_POINTER);
    links =
        hierarchy.links().stream().map(link -> new Members(hierarchy.linkIds(link), 0)).toList();
  }

  List<Members> members() {
    return Stream.concat(Stream.of(nodes), links.stream()).toList();
  }

  /** The path of a node or of a link's row, or null if there is no such row. */
  @Nullable String pathOf(Members members, long id) {
    if (!members.lists.get(id, integers)) {
      return null;
    }
    if (members == nodes) {
      return hasParents ? climb(id) : join(integers);
    }
    String path = integers.isEmpty() ? null : pathOf(nodes, integers.getLong(0));
    return path == null ? NOWHERE : path;
  }

  /** Follows the parents from a node whose integers have just been read. */
  private String climb(long id) {
    chain.clear();
    chain.add(id);
    while (integers.size() > prefixes) {
      long parent = integers.getLong(prefixes);
      // On a circle, the walk comes to meet the node that it passed at half its length.
      if (parent == chain.getLong(chain.size() / 2) || !nodes.lists.get(parent, integers)) {
        return NOWHERE;
      }
      chain.add(parent);
    }
    for (int i = chain.size() - 1; i >= 0; i--) {
      integers.add(chain.getLong(i));
    }
    return join(integers);
  }

  private String join(LongArrayList ids) {
    text.setLength(0);
    for (int i = 0; i < ids.size(); i++) {
      text.append(ids.getLong(i)).append('/');
    }
    return ids.isEmpty() ? NOWHERE : text.toString();
  }

  /** Counts as changed all that hangs from a changed node. The work follows their number. */
  void spreadChanges() {
    LongArrayList pending = new LongArrayList(nodes.changed);
    LongConsumer child =
        id -> {
          if (nodes.changed.add(id)) {
            pending.add(id);
          }
        };
    while (!pending.isEmpty()) {
      long node = pending.popLong();
      nodes.referrers.forEach(node, child);
      for (Members link : links) {
        link.referrers.forEach(node, link.changed::add);
      }
    }
  }
}
