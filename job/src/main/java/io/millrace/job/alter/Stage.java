package io.millrace.job.alter;

import io.millrace.connectors.clickhouse.server.Rewrite;
import io.millrace.connectors.clickhouse.server.WorkTables;
import java.util.List;

/**
 * One staging of an alter, as it was planned.
 *
 * @param name how the names of its work tables begin, after {@link WorkTables#PREFIX}
 * @param standing the table when it was copied. The copy holds just the settled versions
 * @param key what the versions of one row share
 */
record Stage(String name, Standing standing, List<String> key, List<Task> tasks) {
  /** The rewriting of one partition, which has this many bytes. */
  record Task(Rewrite.Found found, long bytes) {
    String partition() {
      return found.partition();
    }
  }

  String table(String role) {
    return WorkTables.PREFIX + name + "_" + role;
  }

  /** The table as it was copied. */
  String before() {
    return table("before");
  }

  /** The same with the change, as far as the tasks have got. */
  String after() {
    return table("after");
  }

  /** The list of the rows that the change touches. */
  String list() {
    return table("list");
  }
}
