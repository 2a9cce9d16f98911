package io.millrace.connectors.postgres.stream;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.millrace.connectors.postgres.catalog.Selected;
import io.millrace.connectors.postgres.catalog.SourceColumn;
import io.millrace.connectors.postgres.catalog.SourceTable;
import io.millrace.connectors.postgres.wire.BigEndian;
import java.util.ArrayList;
import java.util.List;

/** The shape of a table's tuples, as the WAL last announced it. */
record Relation(int oid, List<String> names, List<Integer> typeOids) {
  /** Reads a Relation message, from after its type byte. */
  static Relation read(byte[] message, int from) {
    int endOfSchema = BigEndian.endOfString(message, from + 4);
    int at = BigEndian.endOfString(message, endOfSchema + 1) + 2;
    int count = BigEndian.getShort(message, at);
    at += 2;
    List<String> names = new ArrayList<>();
    List<Integer> types = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      int end = BigEndian.endOfString(message, at + 1);
      names.add(new String(message, at + 1, end - at - 1, UTF_8));
      types.add(BigEndian.getInt(message, end + 1));
      at = end + 9;
    }
    return new Relation(BigEndian.getInt(message, from), names, types);
  }

  int position(Selected selected) {
    return names.indexOf(selected.column().name());
  }

  /** Whether the tuples hold a column as the catalog has it now. Those of a backlog may not. */
  boolean holds(SourceColumn column) {
    int position = names.indexOf(column.name());
    return position >= 0 && typeOids.get(position) == column.typeOid();
  }

  boolean holdsKeyOf(SourceTable table) {
    return table.key().stream().allMatch(name -> holds(requireNonNull(table.column(name))));
  }
}
