-- Every value is a hash of its row's id, so the same sizes always give the same data.
-- Namespace ids are the groups, then the users, then the projects' namespaces.

-- A number from 1 to bound.
create function pick(id bigint, salt bigint, bound bigint) returns bigint language sql immutable
return 1 + (hashint8extended(id, salt) & 9223372036854775807) % bound;

-- One group in twenty is at the top, in organisation 1, 2 or 3. Each other one is inside an earlier one.
insert into namespaces
with recursive parents as materialized (
  select id, case when id > greatest(3, group_count() / 20) then pick(id, 1, id - 1) end as parent_id
  from generate_series(1, group_count()) id
), tree as (
  select id, parent_id, 1 + (id - 1) % 3 as organization_id, array[id] as ids from parents where parent_id is null
  union all
  select child.id, child.parent_id, tree.organization_id, tree.ids || child.id
  from tree join parents child on child.parent_id = tree.id
)
select id, 'Group', 'group-' || id, parent_id, organization_id, ids from tree order by id;

insert into namespaces
select id, 'User', 'user-' || id, null, 1, array[id]
from generate_series(group_count() + 1, 2 * group_count()) id;

insert into projects
select id, 'project-' || id, 2 * group_count() + id, md5(id::text) from generate_series(1, project_count()) id;

insert into namespaces
select project_namespace_id, 'Project', projects.name, parent.id, organization_id, traversal_ids || project_namespace_id
from projects join namespaces parent on parent.id = pick(projects.id, 2, group_count());

select setval('namespaces_id_seq', 2 * group_count() + project_count()), setval('projects_id_seq', project_count());
analyze namespaces, projects;

-- Of 20 events, 17 belong to a project, 2 to a group and 1 to a user. They span the years 2023 to 2025.
create function made_up_event(id bigint) returns setof events language sql immutable as $$
  select id,
         case when owner <= 17 then pick(id, 4, project_count()) end,
         case when owner in (18, 19) then pick(id, 4, group_count()) end,
         case when owner = 20 then group_count() + pick(id, 4, group_count()) end,
         pick(id, 5, group_count()),
         pick(id, 6, 12)::smallint,
         ('{NULL,Issue,MergeRequest,Note,Milestone}'::text[])[target],
         case when target > 1 then pick(id, 8, 50000000) end,
         to_timestamp(second),
         to_timestamp(second + 0.25)
  from (select pick(id, 3, 20) as owner, pick(id, 7, 5) as target,
               (1672531200 + pick(id, 9, 94000000))::float8 as second) choices
$$;

create function add_events(count bigint) returns void language sql as $$
  insert into events
  select event.* from (select nextval('events_id_seq') as id from generate_series(1, count)) ids, made_up_event(ids.id) event
$$;
