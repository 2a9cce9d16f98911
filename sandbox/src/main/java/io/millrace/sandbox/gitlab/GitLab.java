package io.millrace.sandbox.gitlab;

import io.millrace.sandbox.servers.PostgresDatabase;
import io.millrace.sandbox.servers.Resources;

/**
 * The tables {@code namespaces}, {@code projects} and {@code events} in a PostgreSQL database.
 *
 * <p>The views {@code namespace_paths}, {@code project_paths} and {@code events_with_paths} give
 * the expected paths. Groups 1, 2 and 3 are at the top of the organisations with those ids.
 */
public final class GitLab {
  private final PostgresDatabase database;

  private GitLab(PostgresDatabase database) {
    this.database = database;
  }

  /** Creates groups and projects with ids from 1, as many users as groups, and no events. */
  public static GitLab create(PostgresDatabase database, int groups, int projects) {
    if (groups < 3 || projects < 1) {
      throw new IllegalArgumentException("GitLab needs three groups and a project");
    }
    database.execute(
        """
        create function group_count() returns bigint language sql immutable return %s;
        create function project_count() returns bigint language sql immutable return %s;
        """
                .formatted(groups, projects)
            + Resources.text(GitLab.class, "schema.sql")
            + Resources.text(GitLab.class, "generator.sql"));
    return new GitLab(database);
  }

  public PostgresDatabase database() {
    return database;
  }

  /** Adds events in one transaction; {@code add_events(count)} in SQL. */
  public void addEvents(long count) {
    database.execute("select add_events(" + count + ")");
  }

  /** Moves a namespace, unless into itself; {@code transfer(namespace, newParent)} in SQL. */
  public void transfer(long namespace, long newParent) {
    database.execute("select transfer(" + namespace + ", " + newParent + ")");
  }
}
