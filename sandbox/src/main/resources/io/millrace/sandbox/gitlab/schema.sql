-- Groups nest, each project has a namespace of its own inside a group, and a user has one at the top.
create table namespaces (
  id              bigserial primary key,
  type            text not null,
  name            text not null,
  parent_id       bigint,
  organization_id bigint,
  traversal_ids   bigint[] not null
);
create index on namespaces using gin (traversal_ids);

create table projects (
  id                   bigserial primary key,
  name                 text not null,
  project_namespace_id bigint,
  runners_token        text
);

create table events (
  id                    bigserial primary key,
  project_id            bigint,
  group_id              bigint,
  personal_namespace_id bigint,
  author_id             bigint not null,
  action                smallint not null,
  target_type           text,
  target_id             bigint,
  created_at            timestamptz not null,
  updated_at            timestamptz not null
);

-- Puts a namespace, with all that is under it, into another. Does nothing if that would make a cycle.
create function transfer(moved bigint, new_parent bigint) returns void language sql as $$
  update namespaces n
  set organization_id = target.organization_id,
      parent_id = case when n.id = moved then target.id else n.parent_id end,
      traversal_ids = target.traversal_ids || n.traversal_ids[array_position(n.traversal_ids, moved):]
  from namespaces target
  where n.traversal_ids @> array[moved] and target.id = new_parent and not target.traversal_ids @> array[moved]
$$;

-- The three views give the paths that ClickHouse should hold.
create view namespace_paths as
select id, concat_ws('/', coalesce(organization_id, 0), nullif(array_to_string(traversal_ids, '/'), ''), '') as path
from namespaces;

create view project_paths as
select projects.id, coalesce(namespace_paths.path, '0/') as path
from projects
left join namespace_paths on namespace_paths.id = projects.project_namespace_id;

create view events_with_paths as
select events.*,
       coalesce(case when project_id <> 0 then of_project.path
                     when group_id <> 0 then of_group.path
                     when personal_namespace_id <> 0 then of_user.path end, '0/') as path
from events
left join project_paths of_project on of_project.id = project_id
left join namespace_paths of_group on of_group.id = group_id
left join namespace_paths of_user on of_user.id = personal_namespace_id;
