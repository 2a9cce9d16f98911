package io.millrace.sandbox.job;

import static io.millrace.sandbox.job.Contents.assertSame;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.sandbox.servers.ClickHouseDatabase;
import io.millrace.sandbox.servers.PostgresDatabase;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** What can happen to a PostgreSQL table. One job serves all tests, and each has its own table. */
class SourceTablesTest {
  private static final String SCHEMA =
      """
      create function noise(seed int) returns text language sql
        return (select string_agg(md5(seed || '.' || n), '') from generate_series(1, 500) n);
      create table large (id int primary key, small int, body text, numbers int[]);
      alter table large alter numbers set storage external;
      insert into large select n, 0, noise(n), array(select generate_series(n, 3000)) from generate_series(1, 5) n;
      create table large_full (like large including all);
      alter table large_full replica identity full;
      insert into large_full table large;

      create table parents (id int primary key);
      create table children (parent int references parents on update cascade on delete cascade, name text,
                             age int, primary key (name, parent));
      insert into parents values (1), (2), (3);
      insert into children select id, name, id from parents, unnest(array['a', 'a,b', '', 'é']) name;
      create table tokens (id uuid not null, owner text);
      create unique index tokens_id on tokens (id);
      alter table tokens replica identity using index tokens_id;
      insert into tokens select md5(n::text)::uuid, n from generate_series(1, 20) n;

      create table emptied (id int primary key, shelf int not null);
      insert into emptied select n, n % 3 from generate_series(1, 100) n;
      create table grown (id int primary key);
      insert into grown values (1), (2);
      create table twice (id int primary key, n int default 7, square int generated always as (n * n) stored);
      insert into twice values (1, 1), (2, null);

      create table sales (id int, year int, amount int, primary key (id, year)) partition by list (year);
      create table sales_2023 partition of sales for values in (2023);
      create table sales_2024 (amount int, year int not null, id int not null);
      alter table sales attach partition sales_2024 for values in (2024);
      insert into sales select n, 2023 + n % 2, n from generate_series(1, 50) n;

      create schema "odd ""schema?";
      create table "odd ""schema?"."it's `a`.b ?" (
        "k`e'y ?" int primary key, "a.b" text, "say ""\\"" {x:Int8}" int not null, "own;er --" int);
      insert into "odd ""schema?"."it's `a`.b ?" values (1, 'x', 1, 1), (2, 'y', 2, 2), (3, 'z', 3, 2);
      create table "no?des" ("i d" int primary key, "pa'rent" int);
      insert into "no?des" values (1, null), (2, 1);

      create table people (id int primary key, name text, secret text, born date, height int, score int);
      insert into people values (1, 'Ada', 's', '1915-12-10', 165, null);
      create table unread (n int);
      """;

  private static final String TABLES =
      """
      hierarchies:
        odd: {postgres: 'no?des', parent: "pa'rent", paths-table: "pa`th's ?"}
      tables:
        large: {postgres: large}
        large_full: {postgres: large_full}
        children: {postgres: children}
        children_by_age: {postgres: children, order-by: [age, parent, name]}
        tokens: {postgres: tokens, order-by: [owner, id]}
        emptied: {postgres: emptied, partition-by: shelf}
        grown: {postgres: grown}
        twice: {postgres: twice}
        sales: {postgres: sales}
        "o'd`d. \\"t\\" ?":
          postgres: 'odd "schema?.it''s `a`.b ?'
          path: {hierarchy: odd, owners: ['own;er --'], column: 'the `path` ?'}
        people:
          postgres: people
          include: [name, score]
          columns:
            score: {type: Int16, default: -1}
            birthday: {type: String, from: born}
            metres: {type: 'Nullable(Decimal(3, 2))', expr: height / 100.0}
            name: LowCardinality(String)
      """;

  private static TestPipeline pipeline;
  private static PostgresDatabase source;
  private static ClickHouseDatabase target;

  @BeforeAll
  static void load() throws Exception {
    pipeline = new TestPipeline("tables");
    source = pipeline.postgres();
    target = pipeline.clickHouse();
    source.execute(SCHEMA);
    pipeline.define(TABLES);
    pipeline.start(2);
    pipeline.awaitCaughtUp();
  }

  @AfterAll
  static void drop() throws Exception {
    pipeline.close();
  }

  /** Each is a transaction. */
  private static void change(String... transactions) throws Exception {
    List.of(transactions).forEach(source::execute);
    pipeline.awaitCaughtUp();
  }

  private static void assertMirrors(String table, String from, String columns) {
    assertSame(
        table,
        target.rows(
            "select %s from %s final settings do_not_merge_across_partitions_select_final = 1"
                .formatted(columns, table)),
        source.rows("select %s from %s".formatted(columns, from)));
  }

  @Test
  void largeValuesThatAnUpdateLeavesAloneAreKept() throws Exception {
    String changes =
        """
        update %1$s set small = 1;
        update %1$s set id = 10 where id = 1;
        update %1$s set small = 2 where id = 2; delete from %1$s where id = 2;
        update %1$s set id = 30 where id = 3; delete from %1$s where id = 30;
        update %1$s set body = noise(99) where id = 4;
        """;
    change(changes.formatted("large"), changes.formatted("large_full"));

    for (String table : List.of("large", "large_full")) {
      assertMirrors(table, table, "id, small, body, numbers[1], numbers[2900]");
    }
  }

  @Test
  void aChangedKeyLeavesNoRowUnderTheOldOne() throws Exception {
    change(
        "update parents set id = 9 where id = 1",
        "update children set name = name || 'x', age = 50 where name like 'a%' and parent = 2",
        "delete from parents where id = 3");

    assertMirrors("children", "children", "parent, name, age");
    assertMirrors("children_by_age", "children", "parent, name, age");
  }

  @Test
  void aReplicaIdentityIndexServesAsTheKey() throws Exception {
    change(
        "update tokens set id = md5(id::text)::uuid where owner like '1%'",
        "update tokens set owner = nullif(owner || '0', '20') where owner like '2%'",
        "delete from tokens where owner = '3'");

    assertMirrors("tokens", "tokens", "id, owner");
  }

  @Test
  void aTruncateLeavesOnlyWhatCameAfterIt() throws Exception {
    change(
        """
        insert into emptied values (200, 0);
        truncate emptied;
        insert into emptied values (1, 1), (2, 0), (300, 0)\
        """);

    assertMirrors("emptied", "emptied", "id, shelf");
    change("update emptied set shelf = 2", "insert into emptied values (3, 1)");
    assertMirrors("emptied", "emptied", "id, shelf");
  }

  @Test
  void anAddedColumnGivesOldRowsItsDefaultWithNoChangeOfARow() throws Exception {
    change("alter table grown add column five int not null default 5");
    assertMirrors("grown", "grown", "id, five");

    change(
        "insert into grown values (3); alter table grown add column note text;"
            + " insert into grown values (4, 6, 'new')");
    assertMirrors("grown", "grown", "id, five, note");
  }

  @Test
  void theLastChangeInATransactionStandsWithItsGeneratedColumnAndItsNull() throws Exception {
    change(
        """
        delete from twice where id = 1; insert into twice values (1, 3);
        insert into twice values (3, 1); update twice set n = 4 where id = 3;
        insert into twice values (4, 1); delete from twice where id = 4;
        insert into twice values (5, null)\
        """);

    assertMirrors("twice", "twice", "id, n, square");
  }

  @Test
  void aPartitionedTableIsOneTable() throws Exception {
    change(
        "update sales set year = 2024 where id < 10",
        "update sales set amount = -amount where id > 40",
        "delete from sales_2024 where id = 21");
    assertMirrors("sales", "sales", "id, year, amount");

    change(
        """
        create table sales_2025 (like sales);
        insert into sales_2025 values (1, 2025, 1);
        alter table sales attach partition sales_2025 for values in (2025);
        drop table sales_2023\
        """);
    assertMirrors("sales", "sales", "id, year, amount");
  }

  @Test
  void namesWithQuotesAndMarksStayNames() throws Exception {
    String odd = "\"odd \"\"schema?\".\"it's `a`.b ?\"";
    change(
        "update \"no?des\" set \"pa'rent\" = null",
        "delete from " + odd + " where \"a.b\" = 'z'",
        "update " + odd + " set \"a.b\" = noise(1) where \"a.b\" = 'x'",
        "update " + odd + " set \"own;er --\" = 7 where \"own;er --\" = 1");
    change("alter table " + odd + " add column \"n'e`w ?\" int default 4");

    assertThat(
            target.rows(
                """
                select `k``e'y ?`, length(`a.b`), `say "\\\\" {x:Int8}`, `n'e``w ?`, `the ``path`` ?`
                from `o'd``d. "t" ?` final order by 1\
                """))
        .containsExactly(List.of("1", "16000", "1", "4", "0/"), List.of("2", "1", "2", "4", "2/"));
    assertThat(target.rows("select path from `pa``th's ?` final order by id"))
        .containsExactly(List.of("1/"), List.of("2/"));
  }

  @Test
  void columnsAreChosenRenamedConvertedAndComputed() throws Exception {
    change("insert into people values (2, 'Bo', 's', '2001-02-03', null, 12)");

    assertThat(target.rows("select * except (_version, _deleted) from people final order by id"))
        .containsExactly(
            List.of("1", "Ada", "-1", "1915-12-10", "1.65"),
            List.of("2", "Bo", "12", "2001-02-03", "NULL"));
    assertThat(target.rows("select toTypeName(name), toTypeName(score) from people limit 1"))
        .containsExactly(List.of("LowCardinality(String)", "Int16"));
  }

  @Test
  void theSlotAdvancesWhileOnlyOtherTablesAreWritten() throws Exception {
    source.execute("insert into unread select generate_series(1, 10000)");
    String written = source.value("select pg_current_wal_flush_lsn()");

    pipeline.await(
        "the slot passing " + written,
        () ->
            source
                .value(
                    "select confirmed_flush_lsn >= '%s' from pg_replication_slots where database = current_database()"
                        .formatted(written))
                .equals("t"));
  }
}
