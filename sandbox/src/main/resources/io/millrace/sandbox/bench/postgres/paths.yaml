hierarchies:
  namespaces:
    postgres: public.namespaces
    ancestors: traversal_ids
    prefix: organization_id
    links:
      projects: {postgres: public.projects, node: project_namespace_id}
tables:
  events:
    postgres: public.events
    path:
      hierarchy: namespaces
      owners:
        - {column: project_id, link: projects}
        - {column: group_id}
        - {column: personal_namespace_id}
    order-by: [path, id]
