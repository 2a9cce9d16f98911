package io.millrace.sandbox.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.sandbox.SharedSandbox;
import java.util.List;
import org.junit.jupiter.api.Test;

class TestPipelineTest {
  @Test
  void aWaitEndsWithTheJobsOwnFailureAndNoSlotIsLeft() throws Exception {
    String slot;
    try (TestPipeline pipeline = new TestPipeline("fixture")) {
      slot =
          "select count(*) from pg_replication_slots where slot_name ~ '" + pipeline.name() + "'";
      pipeline.postgres().execute("create table t (id int primary key); insert into t values (1)");
      pipeline.define("tables: {t: {postgres: t}}");
      pipeline.start(1);
      pipeline.awaitCaughtUp();
      assertThat(pipeline.clickHouse().rows("select id from t final"))
          .containsExactly(List.of("1"));
      assertThat(pipeline.postgres().number(slot)).isOne();

      pipeline
          .postgres()
          .execute(
              "select pg_terminate_backend(active_pid) from pg_replication_slots"
                  + " where database = current_database()");

      assertThatThrownBy(() -> pipeline.await("the impossible", () -> false))
          .hasStackTraceContaining("Reading PostgreSQL at");
    }
    assertThat(SharedSandbox.postgres().database().number(slot)).isZero();
  }
}
