-- Nothing runs in the background while a tool is timed.
alter table events set (autovacuum_enabled = false);
alter table namespaces set (autovacuum_enabled = false);
alter table projects set (autovacuum_enabled = false);

-- Stock Flink CDC loses the first change after a restore, so whatever follows a stop opens with this.
create procedure change_nothing() language sql as $$
  update events set action = action where id = (select max(id) from events)
$$;

-- A round is ten transactions of `size` changes each: eight insert, one updates and one deletes.
-- The update and the delete go to rows from earlier rounds, and always find them.
create procedure write_backlog(rounds bigint, size bigint) language plpgsql as $$
declare
  base constant bigint := (select max(id) from events);
  above bigint;
begin
  set synchronous_commit = off;
  set plan_cache_mode = force_generic_plan;
  set enable_seqscan = off;
  set jit = off;
  call change_nothing();
  commit;
  for round in 0 .. rounds - 1 loop
    for block in 0 .. 7 loop
      above := base + (8 * round + block) * size;
      insert into events select event.* from generate_series(above + 1, above + size) ids, made_up_event(ids) event;
      commit;
    end loop;
    above := base + 8 * (pick(round, 10, round + 1) - 1) * size;
    update events set action = 1 + action % 12, updated_at = updated_at + interval '1 hour'
    where id > above and id <= above + size;
    commit;
    above := base + (8 * (round / 2) + 1 + round % 2) * size;
    delete from events where id > above and id <= above + size;
    commit;
  end loop;
  perform setval('events_id_seq', base + 8 * rounds * size);
end $$;

create function add_namespace(kind text, parent bigint) returns bigint language sql as $$
  insert into namespaces
  select fresh, kind, lower(kind) || '-' || fresh, id, organization_id, traversal_ids || fresh
  from namespaces, nextval('namespaces_id_seq') fresh where id = parent
  returning id
$$;

create function add_projects(count bigint, parent bigint) returns void language sql as $$
  insert into projects (name, project_namespace_id)
  select 'new-' || n, add_namespace('Project', parent) from generate_series(1, count) n
$$;

-- Adds a group with a hundred projects that share `count` events.
create procedure add_busy_group(count bigint) language plpgsql as $$
declare
  base constant bigint := (select max(id) from projects);
begin
  perform add_projects(100, busy) from add_namespace('Group', 1) busy;
  insert into events (project_id, author_id, action, target_type, target_id, created_at, updated_at)
  select base + pick(n, 11, 100), author_id, action, target_type, target_id, created_at, updated_at
  from generate_series(1, count) n, made_up_event(n);
end $$;

create procedure forget_tools() language plpgsql as $$
declare
  publication name;
begin
  perform pg_terminate_backend(pid, 60000) from pg_stat_activity
  where datname = current_database() and pid <> pg_backend_pid();
  perform pg_drop_replication_slot(slot_name) from pg_replication_slots where database = current_database();
  for publication in select pubname from pg_publication loop
    execute format('drop publication %I', publication);
  end loop;
end $$;

-- Other shapes of data. Each procedure fills the tables that its layout names.
create procedure fill_wide(count bigint) language plpgsql as $$
begin
  execute format('create table wide as select id, %s from generate_series(1::bigint, %s) id', (
    select string_agg(format(
      'pick(id, %1$s, 1000000) as c%1$s_id, nullif(''v'' || pick(id, 100 + %1$s, 50), ''v1'') as c%1$s, '
      'to_timestamp(1672531200 + pick(id, 200 + %1$s, 94000000)) as c%1$s_at', n), ', ')
    from generate_series(1, 20) n), count);
  alter table wide add primary key (id);
end $$;

create procedure fill_text(count bigint) language plpgsql as $$
begin
  create table notes as
  select id, (select string_agg('word' || pick(id, n, 5000), ' ') from generate_series(1, pick(id, 0, 400)) n) as body
  from generate_series(1, count) id;
  alter table notes add primary key (id);
end $$;

create procedure fill_uuids(count bigint) language plpgsql as $$
begin
  create table sessions as
  select md5(id::text)::uuid as token, author_id, target_type, created_at from generate_series(1, count) n, made_up_event(n);
  alter table sessions add primary key (token);
end $$;

create procedure fill_many(count bigint) language plpgsql as $$
begin
  for part in 1 .. 100 loop
    execute format('create table events_%1$s as select e.* from generate_series(1, %2$s) n, made_up_event(n) e;'
                   'alter table events_%1$s add primary key (id)', part, 1 + count / 100);
  end loop;
end $$;

-- Nine events in ten belong to one project.
create procedure fill_paths(count bigint) language sql as $$
  insert into events (project_id, group_id, personal_namespace_id, author_id, action, target_type, target_id, created_at, updated_at)
  select case when n % 10 > 0 then 1 else project_id end, group_id, personal_namespace_id,
         author_id, action, target_type, target_id, created_at, updated_at
  from generate_series(1, count) n, made_up_event(n)
$$;

-- A quarter of the new nodes are at the top, a quarter below those, and the rest a level lower.
create procedure add_nodes(count bigint) language plpgsql as $$
declare
  base constant bigint := (select max(id) from namespaces);
  quarter constant bigint := 1 + count / 4;
begin
  drop index namespaces_traversal_ids_idx;
  alter table namespaces drop constraint namespaces_pkey;
  insert into namespaces
  select base + n, '', '', null, 1, case
    when n <= quarter then array[base + n]
    when n <= 2 * quarter then array[base + pick(n, 12, quarter), base + n]
    else array[base + pick(quarter + pick(n, 13, quarter), 12, quarter), base + quarter + pick(n, 13, quarter), base + n] end
  from (select generate_series(1, count) as n) numbers;
  alter table namespaces add primary key (id);
end $$;
