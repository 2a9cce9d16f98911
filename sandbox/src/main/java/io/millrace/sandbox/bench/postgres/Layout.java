package io.millrace.sandbox.bench.postgres;

import io.millrace.sandbox.bench.method.RowHash;
import io.millrace.sandbox.gitlab.Checksum;
import io.millrace.sandbox.servers.ClickHouseDatabase;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What a tool is to build in ClickHouse. */
enum Layout {
  /** The table {@code events}, as it is. */
  MIRROR,
  /** The table {@code events} with each row's path, sorted by path and id. */
  PATHS,
  /** The tables {@code events}, {@code namespaces} and {@code projects}, as they are. */
  THREE_MIRRORS,
  /** A mirror of 61 columns. */
  WIDE,
  /** A mirror with up to 3.6 kB of text in a row. */
  TEXT,
  /** A mirror whose keys are random UUIDs. */
  UUIDS,
  /** A hundred mirrors in the shape of {@code events}. */
  MANY;

  /** A table in ClickHouse, and the table or view in PostgreSQL that it must equal. */
  record Table(String name, String truth, List<String> columns) {
    static Table mirror(String name, List<String> columns) {
      return new Table(name, name, columns);
    }

    RowHash hash() {
      return new RowHash(columns);
    }
  }

  Table events() {
    return this == PATHS
        ? new Table("events", "events_with_paths", Checksum.EVENT_WITH_PATH)
        : new Table("events", "events", Checksum.EVENT);
  }

  List<Table> tables() {
    return switch (this) {
      case MIRROR, PATHS -> List.of(events());
      case THREE_MIRRORS ->
          List.of(
              events(),
              Table.mirror("namespaces", List.of("id", "name", "parent_id")),
              Table.mirror("projects", List.of("id", "name", "project_namespace_id")));
      case WIDE ->
          List.of(
              Table.mirror(
                  "wide",
                  Stream.concat(
                          Stream.of("id"),
                          IntStream.rangeClosed(1, 20)
                              .mapToObj(n -> "c" + n)
                              .flatMap(c -> Stream.of(c + "_id", c, c + "_at")))
                      .toList()));
      case TEXT -> List.of(Table.mirror("notes", List.of("id", "body")));
      case UUIDS ->
          List.of(
              Table.mirror("sessions", List.of("token", "author_id", "target_type", "created_at")));
      case MANY ->
          IntStream.rangeClosed(1, 100)
              .mapToObj(n -> Table.mirror("events_" + n, Checksum.EVENT))
              .toList();
    };
  }

  String sortKey() {
    return this == PATHS ? "path, id" : "id";
  }

  /** Creates {@code events} for a tool that does not create its own tables. */
  void createEvents(ClickHouseDatabase target) {
    // The index keeps the look-out for the newest ids cheap in a table that is sorted by path.
    String path = this == PATHS ? "path String, index newest id type minmax," : "";
    target.execute(
        """
        create table events (
          id Int64, project_id Nullable(Int64), group_id Nullable(Int64),
          personal_namespace_id Nullable(Int64), author_id Int64, action Int16,
          target_type Nullable(String), target_id Nullable(Int64),
          created_at DateTime64(6, 'UTC'), updated_at DateTime64(6, 'UTC'), %s
          _version UInt64, _deleted UInt8)
        engine ReplacingMergeTree(_version, _deleted) order by (%s)
        """
            .formatted(path, sortKey()));
  }
}
