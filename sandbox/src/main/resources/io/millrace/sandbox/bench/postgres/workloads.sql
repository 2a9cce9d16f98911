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
