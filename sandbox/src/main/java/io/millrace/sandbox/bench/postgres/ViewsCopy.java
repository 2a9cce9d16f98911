package io.millrace.sandbox.bench.postgres;

import io.millrace.sandbox.bench.method.Bench;

/**
 * A load with paths inside ClickHouse, as GitLab does it: a materialized view joins each inserted
 * block to just those rows of two lookup tables that the block names.
 */
final class ViewsCopy extends Copy {
  private static final String LOOKUP =
      """
      create table %s (id Int64, path String) engine ReplacingMergeTree order by id
      settings index_granularity = 512
      """;
  private static final String VIEW =
      """
      create materialized view add_paths to events as
      select e.* except (path), if(e.project_id != 0, p.path, n.path) as path
      from incoming e
      left join (select id as project, path from project_paths
                 where id in (select project_id from incoming)) p on p.project = e.project_id
      left join (select id as namespace, path from namespace_paths
                 where id in (select coalesce(group_id, personal_namespace_id) from incoming)) n
        on n.namespace = coalesce(e.group_id, e.personal_namespace_id)
      """;

  ViewsCopy(Bench bench, Source source) {
    super("peer", bench, source, Layout.PATHS);
  }

  @Override
  protected void prepare() {
    createEvents();
    target.execute(LOOKUP.formatted("namespace_paths"));
    target.execute(LOOKUP.formatted("project_paths"));
    target.execute("create table incoming as events engine Null");
    target.execute(VIEW);
  }

  @Override
  protected void run() {
    target.execute(
        """
        insert into namespace_paths
        select id, concat(toString(organization_id), '/', arrayStringConcat(traversal_ids, '/'), '/')
        from %s
        """
            .formatted(source.tableFunction("namespaces")));
    target.execute(
        """
        insert into project_paths
        select p.id, n.path from %s p join namespace_paths n on n.id = p.project_namespace_id
        """
            .formatted(source.tableFunction("projects")));
    target.execute(
        "insert into incoming (%1$s) select %1$s from %2$s"
            .formatted(
                String.join(", ", Layout.MIRROR.events().columns()),
                source.tableFunction("events")));
  }
}
