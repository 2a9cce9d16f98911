package io.millrace.sandbox.bench.postgres;

import io.millrace.sandbox.bench.method.RowHash;
import io.millrace.sandbox.gitlab.Checksum;
import io.millrace.sandbox.servers.ClickHouseDatabase;
import java.util.List;

/** What a tool is to build in ClickHouse. */
enum Layout {
  /** The table {@code events}, as it is. */
  MIRROR,
  /** The table {@code events} with each row's path, sorted by path and id. */
  PATHS,
  /** The tables {@code events}, {@code namespaces} and {@code projects}, as they are. */
  THREE_MIRRORS;

  /** A table in ClickHouse, and the table or view in PostgreSQL that it must equal. */
  record Table(String name, String truth, List<String> columns) {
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
    return this == THREE_MIRRORS
        ? List.of(
            events(),
            new Table("namespaces", "namespaces", List.of("id", "name", "parent_id")),
            new Table("projects", "projects", List.of("id", "name", "project_namespace_id")))
        : List.of(events());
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
