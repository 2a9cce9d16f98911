package io.millrace.job.dedup;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Streams;
import io.millrace.connectors.row.BadSetting;
import io.millrace.connectors.row.Column;
import io.millrace.connectors.row.PathColumn;
import io.millrace.connectors.row.Refusal;
import io.millrace.connectors.row.Rule;
import io.millrace.connectors.row.Table;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The Kafka tables that a job's state has known, with the facts that their part of it depends on. A
 * table that is left out of one run loses its offsets, so it is marked, and cannot come back. Its
 * keys can therefore go. Those of the streams stay, as their tables are not listed here.
 */
public final class Roster implements Serializable {
  private static final long serialVersionUID = 1L;
  private static final String REMOVED = "removed";
  private static final String ID = "state id";
  private static final String STREAMS = "_millrace_streams";
  private static final String WAY_ON =
      "Undo the change, or give the table another name: a new one is then filled from the topic.";

  private final Map<String, Map<String, String>> tables = new TreeMap<>();

  public Roster(List<Table> kafkaTables) {
    kafkaTables.forEach(table -> tables.put(table.name(), factsOf(table)));
  }

  /** All streams count as one table, since they share a source. */
  public void addStreams() {
    tables.put(STREAMS, Map.of("mode", "streams"));
  }

  private static Map<String, String> factsOf(Table table) {
    Rule rule = table.rule();
    Map<String, String> facts = new TreeMap<>();
    facts.put("mode", table.mode().name().toLowerCase(Locale.ROOT));
    facts.put("key", describe(table, table.definition().key()));
    facts.put("hash", rule.hash().name().toLowerCase(Locale.ROOT));
    facts.put("time-column", describe(table, Stream.ofNullable(rule.timeColumn()).toList()));
    facts.put("compare", describe(table, Stream.ofNullable(rule.compare()).toList()));
    facts.put("merge", rule.partial() ? "given" : "absent");
    facts.put("placement", describe(table, table.definition().placement()));
    PathColumn path = table.path();
    facts.put("path", path == null ? "absent" : path.describe());
    if (Rules.keepsKeys(table)) {
      facts.put(ID, Long.toString(new RowKeys(table).id()));
    }
    if (rule.partial()) {
      for (Column column : table.rowColumns()) {
        facts.put("column " + column.name(), table.type(table.indexOf(column.name())).name());
      }
    }
    return facts;
  }

  private static String describe(Table table, Collection<String> columns) {
    return columns.stream()
        .map(name -> name + " " + table.type(table.indexOf(name)))
        .toList()
        .toString();
  }

  /**
   * Compares these tables with those of the restored state, and returns what state must now hold.
   * Each line is a table, a fact's name and its value.
   *
   * @throws Refusal if a table comes back, or its state no longer fits it
   */
  List<String[]> succeed(Iterable<String[]> restored) {
    Map<String, Map<String, String>> all = new TreeMap<>();
    tables.forEach((table, facts) -> all.put(table, new TreeMap<>(facts)));
    for (String[] line : restored) {
      if (tables.containsKey(line[0])) {
        check(
            line[0],
            line[1],
            line[2],
            requireNonNull(all.get(line[0])).putIfAbsent(line[1], line[2]));
      } else {
        all.put(line[0], Map.of(REMOVED, ""));
      }
    }
    List<String[]> lines = new ArrayList<>();
    all.forEach((table, facts) ->
        facts.forEach((fact, value) -> lines.add(new String[] {table, fact, value})));
    return lines;
  }

  /** The ids in state of the tables that the restored run still had, and this one has not. */
  List<Long> leavers(Iterable<String[]> restored) {
    return Streams.stream(restored)
        .filter(line -> line[1].equals(ID) && !tables.containsKey(line[0]))
        .map(line -> Long.valueOf(line[2]))
        .toList();
  }

  private static void check(String table, String fact, String was, @Nullable String now) {
    if (fact.equals(REMOVED) && table.equals(STREAMS)) {
      throw new Refusal(
          "The job has run without its streams section and dropped their offsets, so their events would be stored twice. Read them in a pipeline of another name and database, or run `millrace rewind` to a savepoint that has them.");
    }
    if (fact.equals(REMOVED)) {
      throw new BadSetting(
          table,
          "kafka",
          "the job has run without this table and dropped its offsets, so its records would be stored twice. "
              + WAY_ON);
    }
    if (now != null && !now.equals(was)) {
      throw new BadSetting(
          table,
          fact,
          "its %s was %s and is now %s, which the job's state does not fit. %s"
              .formatted(fact, was, now, WAY_ON));
    }
  }
}
