package io.millrace.job.hierarchy;

import static java.util.Objects.requireNonNull;

import io.millrace.connectors.row.Element;
import io.millrace.connectors.row.Rows;
import io.millrace.connectors.row.RowsBuilder;
import io.millrace.connectors.row.Table;
import io.millrace.connectors.row.type.ArrayType;
import io.millrace.connectors.row.type.Bytes;
import io.millrace.connectors.row.type.ColumnType;
import io.millrace.connectors.row.type.NullableType;
import io.millrace.job.state.Generations;
import io.millrace.job.state.Page;
import io.millrace.job.state.PageCursor;
import io.millrace.job.state.Pages;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * The durable copy of the hierarchies. It applies last wins and the floor, and passes on what
 * changed. A checkpoint of it is incremental, which one of broadcast state is not.
 */
final class Keeper {
  /** The version of a row that is only passed on again, and changes nothing. */
  static final long REPLAY = 0;

  private final Pages pages;
  private final Consumer<Element> out;
  private final Map<Long, RowsBuilder> outputs = new HashMap<>();
  private final Bytes integers = new Bytes(64);
  private final Generations generations = new Generations();

  Keeper(List<Hierarchy> hierarchies, Pages pages, Consumer<Element> out) {
    this.pages = pages;
    this.out = out;
    hierarchies.stream()
        .flatMap(hierarchy -> hierarchy.allIds().stream())
        .map(HierarchyTables::packed)
        .forEach(table -> outputs.put(table.id(), new RowsBuilder(table)));
  }

  /** Passes on everything, for a join that starts empty. */
  void replay() {
    pages.forEach(
        outputs::containsKey,
        (key, cached) -> {
          Page page = cached.read();
          for (int index = 0; index < page.count(); index++) {
            if (Generations.isLive(page.data(), page.start(index))) {
              int from = page.start(index) + Generations.PAYLOAD;
              emitRow(
                  key.table(),
                  Ids.of(key.page(), page.slot(index)),
                  REPLAY,
                  page.data(),
                  from,
                  page.end(index));
            }
          }
        });
    flush();
  }

  void accept(Rows rows) {
    long table = rows.table().id();
    PageCursor key = new PageCursor(pages);
    for (int row = 0; row < rows.size(); row = rows.end(row)) {
      long id = Ids.ofRow(rows, row);
      long version = rows.version(row);
      if (!Generations.wins(key.moveTo(table, Ids.page(id), Ids.slot(id)), version)) {
        continue;
      }
      if (rows.isTombstone(row)) {
        generations.putGone(key, version, rows.sweptFloor());
        emitTombstone(table, id, version);
      } else {
        pack(rows, row);
        generations.putLive(key, version, integers.array(), 0, integers.size());
        emitRow(table, id, version, integers.array(), 0, integers.size());
      }
    }
    pages.trim();
    flush();
  }

  private void pack(Rows rows, int row) {
    Table table = rows.table();
    integers.truncate(0);
    for (int column = 1, at = rows.keyEnd(row); at < rows.end(row); column++) {
      pack(table.type(column), rows.data(), at);
      at = table.type(column).skip(rows.data(), at);
    }
  }

  private void pack(ColumnType type, byte[] data, int at) {
    if (type instanceof ArrayType array) {
      int next = Bytes.skipVarint(data, at);
      for (long left = Bytes.getVarint(data, at); left > 0; left--) {
        pack(array.element(), data, next);
        next = array.element().skip(data, next);
      }
    } else if (!(type instanceof NullableType)) {
      integers.putVarint(Bytes.getLong(data, at));
    } else if (data[at] == 0) {
      pack(type.notNull(), data, at + 1);
    }
  }

  /** Removes what a load that has ended did not find. */
  void sweep(Element.Sweep sweep) {
    pages.forEach(
        table -> table == sweep.table().id(),
        (key, cached) -> {
          Page page = cached.read();
          for (int index = page.count() - 1; index >= 0; index--) {
            if (Generations.isSpent(page.data(), page.start(index), sweep.floor())) {
              if (Generations.isLive(page.data(), page.start(index))) {
                emitTombstone(key.table(), Ids.of(key.page(), page.slot(index)), sweep.floor());
              }
              cached.write().remove(index);
            }
          }
        });
    flush();
  }

  private void emitRow(long table, long id, long version, byte[] packed, int from, int to) {
    RowsBuilder rows = requireNonNull(outputs.get(table));
    rows.beginRow(version);
    rows.out().putLong(id);
    rows.out().putString(packed, from, to - from);
    end(rows);
  }

  private void emitTombstone(long table, long id, long version) {
    RowsBuilder rows = requireNonNull(outputs.get(table));
    rows.beginTombstone(version);
    rows.out().putLong(id);
    end(rows);
  }

  private void end(RowsBuilder rows) {
    rows.end();
    if (rows.isFull()) {
      rows.drainTo(out);
    }
  }

  private void flush() {
    outputs.values().forEach(rows -> rows.drainTo(out));
  }
}
