package io.millrace.sandbox.bench.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.connectors.row.Refusal;
import io.millrace.sandbox.SharedSandbox;
import io.millrace.sandbox.bench.method.Bench;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class IngestTest {
  private final Clicks clicks = new Clicks(1_000);

  @Test
  void halfOfTheClicksRepeatAKey() {
    assertThat(clicks.answer(Mode.APPEND).rows()).isEqualTo(1_200);
    assertThat(clicks.answer(Mode.DEDUP).rows()).isEqualTo(700);
    assertThat(clicks.answer(Mode.UPSERT).rows()).isEqualTo(700);
    assertThat(clicks.answer(Mode.UPSERT)).isNotEqualTo(clicks.answer(Mode.DEDUP));
  }

  @Test
  void theLimitStoresTheWholeAnswer(@TempDir Path dir) {
    SharedSandbox.clickHouse();
    var bench = new Bench(SharedSandbox.sandbox(), dir, dir, 1, 1, (workload, tool) -> true);
    var topic = new Topic(SharedSandbox.kafka(), clicks);
    try (var blocks = TopicLimit.readyBlocks(bench, topic, Mode.UPSERT);
        var limit = new TopicLimit(bench, topic, Mode.UPSERT, blocks)) {
      limit.timeAndCheck();

      assertThat(limit.target.number("select count() from clicks")).isEqualTo(700);
    }
  }

  @Test
  void theGeneratorsAnswerIsClickHousesUntilTwoRowsTradeAValue(@TempDir Path dir) {
    SharedSandbox.clickHouse();
    var bench = new Bench(SharedSandbox.sandbox(), dir, dir, 1, 1, (workload, tool) -> true);
    try (var peer =
        new EngineIngest(bench, new Topic(SharedSandbox.kafka(), clicks), Mode.UPSERT)) {
      peer.timeAndCheck();

      peer.target.execute(
          """
          insert into clicks select * replace (toInt64(sum(user_id) over () - user_id) as user_id)
          from (select * from clicks final order by uuid limit 2)
          """);

      assertThatThrownBy(peer::check).isInstanceOf(Refusal.class).hasMessageContaining("700 rows");
    }
  }
}
