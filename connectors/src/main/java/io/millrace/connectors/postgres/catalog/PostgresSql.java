package io.millrace.connectors.postgres.catalog;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.StringJoiner;
import java.util.stream.IntStream;

/** The text of every statement that Millrace sends to PostgreSQL. Every name is quoted here. */
public final class PostgresSql {
  /**
   * The key is the replica identity's index, or with FULL the primary key. A partition does not
   * inherit a replica identity. From version 18, FULL takes in generated columns too.
   */
  static final String TABLES =
      """
      select w.n, c.oid::int4, c.relkind = 'p',
             c.relkind in ('r', 'p') and c.relpersistence = 'p' and coalesce(leaves.logged, true),
             (select array(select a.attname::text
                           from unnest(i.indkey::int2[]) with ordinality k (attnum, n)
                           join pg_attribute a on a.attrelid = c.oid and a.attnum = k.attnum
                           where k.n <= i.indnkeyatts order by k.n)
              from pg_index i
              where i.indrelid = c.oid and i.indisvalid and i.indimmediate and c.relreplident <> 'n'
                and coalesce(leaves.keyed, true)
                and case c.relreplident when 'i' then i.indisreplident else i.indisprimary end),
             concat_ws(' ', c.relfilenode,
                       (select r.oid from pg_publication_rel r join pg_publication p on p.oid = r.prpubid
                        where r.prrelid = c.oid and p.pubname = ?)),
             coalesce(leaves.oids, '{}'), coalesce(leaves.files, '{}'),
             current_setting('server_version_num')::int >= 180000
               and (c.relreplident = 'f' or coalesce(leaves.any_full, false))
      from unnest(?::text[], ?::text[]) with ordinality w (schema, name, n)
      join pg_namespace s on s.nspname = w.schema
      join pg_class c on c.relnamespace = s.oid and c.relname = w.name
      left join lateral (
        select array_agg(l.oid::int8 order by l.oid) oids, array_agg(l.relfilenode::int8 order by l.oid) files,
               bool_and(l.relkind = 'r' and l.relpersistence = 'p') logged, bool_or(l.relreplident = 'f') any_full,
               bool_and(l.relreplident = 'f' or l.relreplident = case c.relreplident when 'i' then 'i' else 'd' end::"char") keyed
        from pg_partition_tree(c.oid) t join pg_class l on l.oid = t.relid
        where c.relkind = 'p' and t.isleaf) leaves on true
      """;

  static final String COLUMNS =
      """
      select attrelid::int4, attname, attnum, atttypid::int4, atttypmod, attndims, attnotnull,
             attgenerated <> ''
      from pg_attribute where attrelid = any (?::int4[]::oid[]) and attnum > 0 and not attisdropped
      order by attrelid, attnum
      """;

  /** An enum may lie within a domain, an array or a composite type. None is built in. */
  static final String LABELS =
      """
      with recursive used (relation, type) as (
        select attrelid, atttypid from pg_attribute
        where attrelid = any (?::int4[]::oid[]) and atttypid >= 16384
        union
        select relation, part from used join pg_type t on t.oid = type,
          lateral (values (typbasetype), (typelem)
            union all select atttypid from pg_attribute where attrelid = typrelid) parts (part)
        where part >= 16384)
      select relation::int4, e.oid::int8, ('x' || md5(enumlabel))::bit(64)::int8
      from used join pg_enum e on enumtypid = type
      """;

  static final String ARE_EMPTY =
      "select coalesce(bool_and(pg_relation_size(part) = 0), false) from unnest(?::int8[]::oid[]) part";

  /** A column that was added with a constant keeps it in the catalog, as an array of one. */
  static final String VALUES_OF_OLDER_ROWS =
      """
      select distinct anyarray_send(attmissingval) from pg_attribute
      where attrelid = any (?::int8[]::oid[]) and attname = ? and atthasmissing
      """;

  static final String DROP_SLOT = "select pg_drop_replication_slot(?)";

  static final String TYPE =
      """
      select case when typtype = 'e' then 'enum'
                  when typnamespace = 'pg_catalog'::regnamespace then typname::text
                  else '+' || typname end,
             typbasetype::int4, typtypmod,
             case when typinput = 'array_in'::regproc then typelem::int4 else 0 end
      from pg_type where oid = ?::int4::oid
      """;

  static final String TABLE_NAMES =
      """
      select s.nspname, c.relname from pg_class c join pg_namespace s on s.oid = c.relnamespace
      where c.relkind in ('r', 'p') and not c.relispartition
        and s.nspname !~ '^(pg_|information_schema$)' order by 1, 2
      """;

  static final String SERVER =
      """
      select current_setting('server_version_num')::int, current_setting('wal_level'),
             pg_is_in_recovery(),
             current_setting('max_replication_slots')::int - (select count(*) from pg_replication_slots)
      """;

  /** The user, and whether it may change the publication or, if there is none, make it. */
  static final String MAY_PUBLISH =
      """
      select current_user::text,
             coalesce((select pg_has_role(pubowner, 'usage') from pg_publication where pubname = ?),
                      has_database_privilege(current_database(), 'create'))
      """;

  static final String MAY_EMIT =
      """
      select bool_and(has_function_privilege(oid, 'execute')),
             string_agg(oid::regprocedure::text, ', ')
      from pg_proc where proname = 'pg_logical_emit_message' and pronamespace = 'pg_catalog'::regnamespace
      """;

  static final String SETTING = "select current_setting(?)::int";

  static final String ANY_ROW_SECURITY =
      "select bool_or(relrowsecurity) from pg_class where oid = any (?::int4[]::oid[])";

  static final String RIGHTS =
      """
      select oid::int4, has_schema_privilege(relnamespace, 'usage') and has_table_privilege(oid, 'select'),
             pg_has_role(relowner, 'usage'), row_security_active(oid)
      from pg_class where oid = any (?::int4[]::oid[])
      """;

  static final String SLOT =
      """
      select coalesce(confirmed_flush_lsn - '0/0', 0)::int8, coalesce(wal_status = 'lost', false),
             coalesce(database = current_database() and plugin = 'pgoutput', false),
             coalesce(to_jsonb(s) ->> 'failover' = 'false', false)
      from pg_replication_slots s where slot_name = ?
      """;

  static final String SLOT_USE =
      """
      select active, confirmed_flush_lsn is not null, coalesce(wal_status = 'lost', false),
             coalesce(pg_current_wal_lsn() - restart_lsn, 0)::int8, safe_wal_size
      from pg_replication_slots where slot_name = ? and database = current_database()
      """;

  static final String CREATE_SLOT = "select pg_create_logical_replication_slot(?, 'pgoutput')";

  static final String PUBLICATION =
      """
      select pubinsert and pubupdate and pubdelete and pubtruncate from pg_publication where pubname = ?
      """;

  /** A row filter or a column list would hide changes. Both came with PostgreSQL 15. */
  static final String PUBLISHED =
      """
      select t.schemaname, t.tablename,
             exists (select from pg_publication_rel r join pg_publication p on p.oid = r.prpubid
                     where p.pubname = t.pubname
                       and r.prrelid = format('%I.%I', t.schemaname, t.tablename)::regclass
                       and coalesce(to_jsonb(r) ->> 'prqual', to_jsonb(r) ->> 'prattrs') is not null)
      from pg_publication_tables t where t.pubname = ?
      """;

  static final String EMIT = "select (pg_logical_emit_message(true, ?, ?::text) - '0/0')::int8";
  static final String END_OF_WAL = "select (pg_current_wal_insert_lsn() - '0/0')::int8";

  public static final String IDENTIFY_SYSTEM = "IDENTIFY_SYSTEM";

  static final String NEW_TRANSACTION_ID = "select pg_current_xact_id()::text::int8";
  static final String SNAPSHOT = "select pg_current_snapshot()::text";

  static final String OLDEST_WRITER =
      """
      select pid from pg_stat_activity where backend_xid is not null
      order by age(backend_xid) desc limit 1
      """;

  /** The blocks of the largest partition, and of all. */
  static final String BLOCKS =
      """
      select coalesce(max(blocks), 0), coalesce(sum(blocks), 0)::int8
      from to_regclass(?) given,
           lateral (select given union select relid from pg_partition_tree(given)) tree (part),
           lateral (select pg_relation_size(part) / current_setting('block_size')::int8) size (blocks)
      """;

  static final String FOREIGN_KEYS =
      """
      select k.conrelid::int4, a.attname, k.confrelid::int4
      from pg_constraint k
      join pg_attribute a on a.attrelid = k.conrelid and a.attnum = k.conkey[1]
      join pg_constraint p on p.conrelid = k.confrelid and p.contype = 'p' and p.conkey = k.confkey
      where k.contype = 'f' and cardinality(k.conkey) = 1
      """;

  static final String BEGIN = "begin read only; set local timezone = 'UTC'";
  static final String COMMIT = "commit";

  private PostgresSql() {}

  public static String quote(String name) {
    return '"' + name.replace("\"", "\"\"") + '"';
  }

  public static String quote(TableName table) {
    return quote(table.schema()) + "." + quote(table.name());
  }

  /** A partitioned table stands for its partitions. Any other stands without its heirs. */
  public static String rowsOf(SourceTable table) {
    return (table.kind() == SourceTable.Kind.PARTITIONED ? "" : "only ") + quote(table.name());
  }

  static String lock(TableName table) {
    return "lock table " + quote(table) + " in access share mode";
  }

  static String createPublication(String name, List<SourceTable> tables) {
    return "create publication %s for table %s with (publish_via_partition_root = true)"
        .formatted(quote(name), tables.stream().map(PostgresSql::rowsOf).collect(joining(", ")));
  }

  static String addToPublication(String name, List<SourceTable> tables) {
    return "alter publication %s add table %s"
        .formatted(quote(name), tables.stream().map(PostgresSql::rowsOf).collect(joining(", ")));
  }

  static String dropPublication(String name) {
    return "DROP PUBLICATION IF EXISTS " + quote(name);
  }

  static String endsInKey(SourceTable table, String column) {
    return """
    select bool_and(ids[array_upper(ids, 1)] = id)
    from (select %s ids, %s id from %s limit 1000) sample where cardinality(ids) > 0
    """
        .formatted(quote(column), quote(table.key().get(0)), rowsOf(table));
  }

  /** Turns keys in JSON into their binary form, with the oid of each value's type. */
  static String encodeKeys(SourceTable table) {
    return "select record_send(row(%s)) from json_populate_recordset(null::%s, ?::json)"
        .formatted(
            table.key().stream().map(PostgresSql::quote).collect(joining(", ")),
            quote(table.name()));
  }

  public static String timelineHistory(long timeline) {
    return "TIMELINE_HISTORY " + timeline;
  }

  public static String allowFailover(String slot) {
    return "ALTER_REPLICATION_SLOT " + quote(slot) + " (FAILOVER true)";
  }

  public static String startReplication(String slot, long position) {
    return "START_REPLICATION SLOT %s LOGICAL %s (proto_version '1', publication_names '%s', binary 'true', messages 'true')"
        .formatted(quote(slot), Slot.format(position), quote(slot).replace("'", "''"));
  }

  /** Copies the rows that lie in a range of a table's blocks. */
  public static String copy(SourceTable table, List<Selected> columns, long first, long end) {
    return "copy (select %s from %s t where ctid >= '(%s,0)' and ctid < '(%s,0)') to stdout (format binary)"
        .formatted(values("t", columns), rowsOf(table), first, end);
  }

  /**
   * Reads rows by key. The parameters are the keys, one after the other. Each gives one row of the
   * answer: the key, then a value that is NULL if the row is gone, then the row.
   */
  public static String readByKey(
      SourceTable table, List<Selected> key, List<Selected> columns, int count) {
    List<String> names = table.key().stream().map(PostgresSql::quote).toList();
    StringJoiner keys = new StringJoiner(", ");
    for (int parameter = 1; parameter <= count * names.size(); parameter += names.size()) {
      keys.add(
          IntStream.range(parameter, parameter + names.size())
              .mapToObj(number -> "$" + number)
              .collect(joining(", ", "(", ")")));
    }
    return "select %s, t.ctid, %s from (values %s) k (%s) left join %s t on %s"
        .formatted(
            values("k", key),
            values("t", columns),
            keys,
            String.join(", ", names),
            rowsOf(table),
            names.stream().map(name -> "t." + name + " = k." + name).collect(joining(" and ")));
  }

  private static String values(String alias, List<Selected> columns) {
    StringJoiner values = new StringJoiner(", ");
    for (Selected selected : columns) {
      String column = alias + "." + quote(selected.column().name());
      values.add(
          switch (selected.form()) {
            case BINARY -> column;
            // A cast to text is not always the type's own text: inet gains a netmask.
            case ARRAY_OF_TEXT -> "nullif(concat(" + column + "), '')::text[]";
            case TEXT -> "case when num_nulls(" + column + ") = 0 then concat(" + column + ") end";
          });
    }
    return values.toString();
  }
}
