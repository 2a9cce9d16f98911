# Every kind of table at once.
name: soak
checkpoint-interval: 250ms
postgres: {url: "${POSTGRES_URL}", user: "${PGUSER}", password: "${PGPASSWORD}"}
kafka: {bootstrap-servers: "${KAFKA_BOOTSTRAP_SERVERS}"}
clickhouse: {url: "${CLICKHOUSE_URL}", database: soak}

hierarchies:
  namespaces:
    postgres: public.namespaces
    ancestors: traversal_ids
    prefix: organization_id
    paths-table: namespace_paths
    links:
      projects: {postgres: public.projects, node: project_namespace_id, paths-table: project_paths}

tables:
  projects: {postgres: public.projects}
  events:
    postgres: public.events
    path:
      hierarchy: namespaces
      owners: [{column: project_id, link: projects}, {column: group_id}, {column: personal_namespace_id}]
    order-by: [path, id]
    partition-by: toYear(created_at)
  all_views:
    kafka: views
    partition-by: visitor % 3
    columns: {number: Int64, visitor: Int64}
  first_views:
    kafka: views
    mode: dedup
    key: [visitor]
    columns: {number: Int64, visitor: Int64}
  last_views:
    kafka: views
    mode: upsert
    key: [visitor]
    order-by: [project, visitor]
    columns: {number: Int64, visitor: Int64, project: Int64}
  placed_views:
    kafka: views
    path: {hierarchy: namespaces, owners: [{column: project, link: projects}]}
    order-by: [path, number]
    columns: {number: Int64, project: Int64}
