package io.millrace.sandbox.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.job.check.Preflight;
import io.millrace.sandbox.servers.PostgresDatabase;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Tables whose own updates PostgreSQL would refuse, were they published. */
class IdentityTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "create table t (a int, id int generated always as (a + 1) stored primary key) | generated column",
        "create table t (id int primary key deferrable) | has no key",
        "create table t (id int primary key); alter table t replica identity nothing | has no key",
        "create table t (id int not null) partition by hash (id); create unique index i on t (id); alter table t replica identity using index i;"
            + " create table p partition of t for values with (modulus 1, remainder 0) | any partition"
      })
  void aTableThatTheWalCannotNameIsRefused(String schema, String said) throws Exception {
    try (TestPipeline pipeline = new TestPipeline("identity")) {
      pipeline.postgres().execute(schema);
      pipeline.define("tables:\n  t: {postgres: public.t}\n");
      assertThatThrownBy(() -> Preflight.check(pipeline.read())).hasMessageContaining(said);
    }
  }

  @Test
  void aGeneratedColumnHasItsValueAndAChangedKeyStopsTheJobUntilTheTableIsDropped()
      throws Exception {
    try (TestPipeline pipeline = new TestPipeline("identity")) {
      PostgresDatabase postgres = pipeline.postgres();
      postgres.execute(
          "create table t (id int not null, a int not null, twice int generated always as (2 * a) stored);"
              + "create unique index i on t (id); alter table t replica identity using index i; insert into t values (1, 1), (2, 2)");
      pipeline.define("tables:\n  t: {postgres: public.t}\n");
      pipeline.start(2);
      pipeline.awaitCaughtUp();
      postgres.execute(
          "insert into t values (3, 3); update t set a = 5, id = 4 where id = 1; delete from t where id = 2");
      pipeline.awaitCaughtUp();
      List<List<String>> before = postgres.rows("table t");
      Contents.assertSame(
          "t", pipeline.clickHouse().rows("select id, a, twice from t final"), before);

      postgres.execute(
          "alter table t add primary key (id, a), replica identity default; drop index i; insert into t values (3, 4)");
      assertThat(pipeline.awaitFailure()).hasStackTraceContaining("drop it in ClickHouse");
      Contents.assertSame(
          "t", pipeline.clickHouse().rows("select id, a, twice from t final"), before);

      pipeline.clickHouse().execute("drop table t sync");
      pipeline.start(2);
      pipeline.awaitCaughtUp();
      Contents.assertSame(
          "t",
          pipeline.clickHouse().rows("select id, a, twice from t final"),
          postgres.rows("table t"));
    }
  }
}
