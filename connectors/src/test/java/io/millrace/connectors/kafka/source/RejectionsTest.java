package io.millrace.connectors.kafka.source;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RejectionsTest {
  private final List<String> alarms = new ArrayList<>();
  private final Rejections rejections = new Rejections("clicks", alarms::add);

  private void poll(int records, int bad, int second) {
    IntStream.range(0, bad).forEach(_ -> rejections.add("not JSON"));
    rejections.judge(records, TimeUnit.SECONDS.toNanos(second));
  }

  @Test
  void aRecordCannotSteerTheTerminal() {
    IntStream.range(0, 50).forEach(_ -> rejections.add("a\033b\u009bc\u2028d"));
    rejections.judge(50, 0);

    assertThat(alarms).singleElement().asString().contains("reason: a\\u001bb\\u009bc\\u2028d.");
  }

  @Test
  void someBadRecordsRaiseNoAlarm() {
    poll(3, 3, 0);
    poll(100, 50, 1);

    assertThat(alarms).isEmpty();
  }

  @Test
  void nearlyAllRaiseOneEachMinuteEvenAfterALongGoodRun() {
    poll(1_000_000, 0, 0);
    for (int second = 1; second <= 90; second++) {
      poll(100, 95, second);
    }

    assertThat(alarms)
        .hasSize(2)
        .allSatisfy(
            alarm -> assertThat(alarm).contains("clicks", "95 of its last 100", "not JSON"));
  }
}
