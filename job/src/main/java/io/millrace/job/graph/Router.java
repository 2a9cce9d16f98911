package io.millrace.job.graph;

import io.millrace.connectors.row.Element;
import io.millrace.connectors.row.Mode;
import io.millrace.connectors.row.Rows;
import io.millrace.connectors.row.Table;
import io.millrace.job.dedup.RowKeys;
import io.millrace.job.dedup.WinnersOperator;
import io.millrace.job.hierarchy.Hierarchy;
import io.millrace.job.hierarchy.HierarchyTables;
import io.millrace.job.hierarchy.Ids;
import io.millrace.job.hierarchy.Owners;
import io.millrace.job.pipeline.Pipeline;
import io.millrace.job.state.Addressed;
import io.millrace.job.state.RowHash;
import io.millrace.job.state.Subtasks;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.util.OutputTag;

/** Sends each element to the next stage that its table uses. What needs none goes to the writer. */
final class Router extends AbstractStreamOperator<Element>
    implements OneInputStreamOperator<Element, Element> {
  static final OutputTag<Addressed> TO_KEEPER = new OutputTag<>("keeper", Addressed.TYPE);
  static final OutputTag<Addressed> TO_WINNERS = new OutputTag<>("winners", Addressed.TYPE);
  static final OutputTag<Addressed> TO_JOIN = new OutputTag<>("join", Addressed.TYPE);

  private static final long serialVersionUID = 1L;

  private final After after;
  private final List<Hierarchy> hierarchies;
  private final Map<String, List<String>> followers;
  private transient Subtasks subtasks;
  private transient Map<Table, Consumer<Rows>> routes;
  private transient Set<String> hierarchyTables;
  private transient Map<String, Table> pathsTables;

  /** The stage that the elements come from. */
  enum After {
    SOURCE,
    WINNERS
  }

  Router(After after, Pipeline pipeline) {
    this.after = after;
    this.hierarchies = List.copyOf(pipeline.hierarchies());
    this.followers = Feeds.followers(pipeline);
  }

  @Override
  public void open() {
    subtasks = Subtasks.of(this);
    routes = new HashMap<>();
    hierarchyTables =
        hierarchies.stream().flatMap(each -> each.allIds().stream()).collect(Collectors.toSet());
    pathsTables = HierarchyTables.pathsTables(hierarchies);
  }

  @Override
  public void processElement(StreamRecord<Element> record) {
    Element element = record.getValue();
    if (element instanceof Rows rows) {
      routes.computeIfAbsent(rows.table(), this::route).accept(rows);
    } else if (element instanceof Element.Clock) {
      subtasks.sendToAll(element, to(TO_WINNERS));
    } else if (hierarchyTables.contains(element.tableName())) {
      ofHierarchy(element);
    } else {
      toWriter(element);
    }
  }

  private Consumer<Rows> route(Table table) {
    if (table.mode() == Mode.HIERARCHY) {
      return split(Ids::hashOfRow, TO_KEEPER);
    }
    if (after == After.SOURCE && WinnersOperator.takes(table)) {
      return table.mode() == Mode.APPEND
          ? whole(TO_WINNERS)
          : split(new RowKeys(table), TO_WINNERS);
    }
    return table.path() == null ? this::toWriter : split(new Owners(table), TO_JOIN);
  }

  /** Rows without a key may go to any subtask. Going always to the same keeps their order. */
  private Consumer<Rows> whole(OutputTag<Addressed> stage) {
    int subtask = getRuntimeContext().getTaskInfo().getIndexOfThisSubtask();
    return rows -> to(stage).accept(subtasks.address(subtask, rows));
  }

  private Consumer<Rows> split(RowHash hash, OutputTag<Addressed> stage) {
    return rows -> subtasks.split(rows, hash, to(stage));
  }

  /** A paths table lives under the floors, sweeps and marks of the table that it comes from. */
  private void ofHierarchy(Element element) {
    if (element instanceof Element.Sweep) {
      subtasks.sendToAll(element, to(TO_KEEPER));
    }
    if (element instanceof Element.Mark mark) {
      for (String table : followers.getOrDefault(mark.tableName(), List.of())) {
        toWriter(new Element.Mark(table, Feeds.followed(mark.tableName(), mark.positions())));
      }
    }
    Table paths = pathsTables.get(element.tableName());
    if (paths == null) {
      return;
    }
    if (element instanceof Element.Floor floor) {
      toWriter(new Element.Floor(paths, floor.version()));
    } else if (element instanceof Element.Sweep sweep) {
      toWriter(new Element.Sweep(paths, sweep.floor()));
    } else {
      toWriter(new Element.Mark(paths.name(), ((Element.Mark) element).positions()));
    }
  }

  private Consumer<Addressed> to(OutputTag<Addressed> stage) {
    return addressed -> output.collect(stage, new StreamRecord<>(addressed));
  }

  private void toWriter(Element element) {
    output.collect(new StreamRecord<>(element));
  }
}
