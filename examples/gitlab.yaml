# GitLab's events, each with the path of the group or project that it belongs to.
# `./millrace demo` runs this file. The variables are those that `./millrace sandbox` writes.
name: gitlab

postgres:
  url: ${POSTGRES_URL}
  user: ${PGUSER}
  password: ${PGPASSWORD}
clickhouse:
  url: ${CLICKHOUSE_URL}
  database: analytics

hierarchies:
  namespaces:
    postgres: public.namespaces
    ancestors: traversal_ids
    prefix: organization_id
    paths-table: namespace_paths
    links:
      projects:
        postgres: public.projects
        node: project_namespace_id
        paths-table: project_paths

tables:
  projects:
    postgres: public.projects
    exclude: [runners_token]

  events:
    postgres: public.events
    path:
      hierarchy: namespaces
      owners:                   # the first that is set decides
        - {column: project_id, link: projects}
        - {column: group_id}
        - {column: personal_namespace_id}
    order-by: [path, id]        # all of a group's events lie together
    partition-by: toYear(created_at)
