package io.millrace.job.streams.catalog;

import static java.util.stream.Collectors.joining;

import io.millrace.connectors.clickhouse.server.ClickHouseSql;
import io.millrace.job.streams.config.ConfiguredStream;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Sees that each table and each topic has one stream. A stream that has it already keeps it. */
final class Claims {
  /** ClickHouse keeps a table in files that are named after it and its database. */
  private static final int LONGEST_TABLE = 150;

  private Claims() {}

  /** The streams that may go on. Each of the others is given a line among the problems. */
  static List<ConfiguredStream> settle(
      List<ConfiguredStream> streams,
      Catalog known,
      Set<String> otherTables,
      List<String> problems) {
    Map<String, List<ConfiguredStream>> rivals = new TreeMap<>();
    Set<String> refused = new HashSet<>();
    for (ConfiguredStream stream : streams) {
      String table = stream.table();
      if (otherTables.contains(table)
          || ClickHouseSql.isShared(table)
          || table.length() > LONGEST_TABLE) {
        refused.add(stream.name());
        problems.add(
            "stream \"%s\" is not read: its table name %s is taken by another table, or has more than %d characters. Rename one of them, or exclude the stream."
                .formatted(stream.name(), table, LONGEST_TABLE));
      }
      Stream.concat(
              Stream.of("table " + table),
              stream.datacenters().keySet().stream().map(it -> "topic " + it))
          .forEach(claim -> rivals.computeIfAbsent(claim, unused -> new ArrayList<>()).add(stream));
    }
    rivals.values().removeIf(claimants -> claimants.size() < 2);
    rivals.forEach((claim, claimants) -> {
      List<String> losers =
          claimants.stream()
              .filter(it -> !holds(known, it, claim))
              .map(ConfiguredStream::name)
              .toList();
      refused.addAll(losers);
      problems.add(
          "the streams %s would share the %s, so the job does not read %s. Rename or exclude one."
              .formatted(
                  quoted(claimants.stream().map(ConfiguredStream::name).toList()),
                  claim,
                  quoted(losers)));
    });
    return streams.stream().filter(stream -> !refused.contains(stream.name())).toList();
  }

  private static boolean holds(Catalog known, ConfiguredStream stream, String claim) {
    EventStream holder = known.streams().get(stream.table());
    return holder != null
        && holder.name().equals(stream.name())
        && (claim.startsWith("table ")
            || holder.datacenters().containsKey(claim.substring("topic ".length())));
  }

  private static String quoted(List<String> names) {
    return names.stream().collect(joining("\" and \"", "\"", "\""));
  }
}
