package io.millrace.connectors.kafka.decode;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.connectors.kafka.event.EventColumn;
import io.millrace.connectors.kafka.event.EventField;
import io.millrace.connectors.kafka.event.EventTable;
import io.millrace.connectors.kafka.event.Inferred;
import io.millrace.connectors.kafka.tape.Field;
import io.millrace.connectors.kafka.tape.Tape;
import io.millrace.connectors.row.type.ArrayType;
import io.millrace.connectors.row.type.ColumnType;
import io.millrace.connectors.row.type.ColumnTypes;
import io.millrace.connectors.row.type.MapType;
import io.millrace.connectors.row.type.TupleType;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Hands each field of an event to its column. What has none, or does not fit an inferred one, is
 * gathered, so that no field is lost.
 */
final class EventShape {
  /** Deeper objects get no inferred columns for their members. */
  private static final int DEEPEST_INFERRED = 8;

  private static final int LONGEST_INFERRED_PATH = 256;

  /** Far more than become columns. It bounds what events with random names cost. */
  private static final int MOST_UNKNOWN = 2000;

  private record Target(EventColumn column, ColumnType type, Field field) {}

  private static final class Node {
    final List<String> path;
    final Field field;
    final List<Node> members = new ArrayList<>();
    final List<Target> targets = new ArrayList<>();

    Node(List<String> path, Field field) {
      this.path = path;
      this.field = field;
    }

    Node member(String name) {
      Field found = field.member(name);
      for (Node member : members) {
        if (member.field == found) {
          return member;
        }
      }
      members.add(new Node(below(path, name), found));
      return members.get(members.size() - 1);
    }
  }

  private final Tape tape;
  private final boolean grows;
  private final Node root = new Node(List.of(), new Field());
  private final Map<String, Integer> extra = new LinkedHashMap<>();
  private final Set<EventField> unknown = new LinkedHashSet<>();

  EventShape(EventTable table, RecordFields fields, Tape tape) {
    this.tape = tape;
    this.grows = table.grows();
    for (EventColumn column : table.columns()) {
      Node node = root;
      for (String name : column.path()) {
        node = node.member(name);
      }
      Target target =
          new Target(column, ColumnTypes.parse(column.type()), fields.at(List.of(column.name())));
      node.targets.add(column.declared() ? 0 : node.targets.size(), target);
    }
  }

  private static List<String> below(List<String> path, String name) {
    return Stream.concat(path.stream(), Stream.of(name)).toList();
  }

  /** Binds the columns' fields, and returns an object with all that none of them holds. */
  int bind(int event) {
    extra.clear();
    root.field.bind(tape, event);
    visitMembers(root, event);
    int object = tape.open(Tape.OBJECT, 0, 0);
    extra.forEach((path, token) -> {
      tape.addText(path.getBytes(UTF_8));
      tape.addText(tape.copy(token));
    });
    tape.close(object, 0, extra.size());
    return object;
  }

  /** The fields that could have become columns, since this was last asked. */
  List<EventField> takeUnknown() {
    List<EventField> fields = List.copyOf(unknown);
    unknown.clear();
    return fields;
  }

  private void visitMembers(Node node, int object) {
    int known = 0;
    for (int i = 0; i < node.members.size(); i++) {
      Node member = node.members.get(i);
      if (member.field.token() != Tape.ABSENT) {
        known++;
        visit(member, member.field.token());
      }
    }
    if (known < tape.number(object)) {
      for (int name = object + 1; name < tape.next(object); name = tape.next(name + 1)) {
        if (!node.field.looksFor(tape, name)) {
          keep(below(node.path, tape.text(name)), name + 1);
        }
      }
    }
  }

  private void visit(Node node, int token) {
    int kind = tape.kind(token);
    if (kind == Tape.NULL) {
      return;
    }
    boolean isDeclared = !node.targets.isEmpty() && node.targets.get(0).column().declared();
    if (kind == Tape.OBJECT && !node.members.isEmpty() && !isDeclared) {
      visitMembers(node, token);
      return;
    }
    for (int i = 0; i < node.targets.size(); i++) {
      Target target = node.targets.get(i);
      if (target.column().declared() || Inferred.holds(target.column().type(), tape, token)) {
        target.field().bind(tape, token);
        if (hasUnknownMember(target.type(), token)) {
          extra.put(EventField.spell(node.path), token);
        }
        return;
      }
    }
    keep(node.path, token);
  }

  /** Whether a tuple within a value would drop a member. */
  private boolean hasUnknownMember(ColumnType type, int value) {
    int kind = tape.kind(value);
    if (kind == Tape.ARRAY && type instanceof ArrayType array) {
      for (int token = value + 1; token < tape.next(value); token = tape.next(token)) {
        if (hasUnknownMember(array.element(), token)) {
          return true;
        }
      }
    } else if (kind == Tape.OBJECT) {
      for (int name = value + 1; name < tape.next(value); name = tape.next(name + 1)) {
        ColumnType inner = type instanceof MapType map ? map.value() : type;
        if (type instanceof TupleType tuple) {
          int element = tuple.names().indexOf(tape.text(name));
          inner = element < 0 ? null : tuple.elements().get(element);
        }
        if (inner == null || hasUnknownMember(inner, name + 1)) {
          return true;
        }
      }
    }
    return false;
  }

  private void keep(List<String> path, int token) {
    if (tape.kind(token) != Tape.NULL) {
      extra.put(EventField.spell(path), token);
      if (grows) {
        propose(path, token);
      }
    }
  }

  private void propose(List<String> path, int token) {
    if (unknown.size() >= MOST_UNKNOWN
        || path.stream().mapToInt(String::length).sum() > LONGEST_INFERRED_PATH) {
      return;
    }
    if (tape.kind(token) == Tape.OBJECT && path.size() < DEEPEST_INFERRED) {
      for (int name = token + 1; name < tape.next(token); name = tape.next(name + 1)) {
        propose(below(path, tape.text(name)), name + 1);
      }
      return;
    }
    String type = Inferred.typeOf(tape, token);
    if (type != null) {
      unknown.add(new EventField(path, type));
    }
  }
}
