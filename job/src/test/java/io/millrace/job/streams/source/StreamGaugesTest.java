package io.millrace.job.streams.source;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Maps;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import org.apache.flink.metrics.Gauge;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.metrics.groups.UnregisteredMetricsGroup;
import org.junit.jupiter.api.Test;

class StreamGaugesTest {
  private final Map<String, Gauge<?>> gauges = new HashMap<>();
  private final MetricGroup metrics =
      new UnregisteredMetricsGroup() {
        @Override
        public <T, G extends Gauge<T>> G gauge(String name, G gauge) {
          assertThat(gauges.put(name, gauge)).isNull();
          return gauge;
        }

        @Override
        public MetricGroup addGroup(String key, String value) {
          return this;
        }
      };

  private Map<String, Object> values() {
    return Maps.transformValues(gauges, Gauge::getValue);
  }

  @Test
  void aPeriodCountsAsLateOnePeriodAfterItsEnd() {
    StreamGauges shown = new StreamGauges(metrics, Duration.ofHours(1));
    long ago = Instant.now().minus(Duration.ofMinutes(90)).getEpochSecond();
    shown.show(new StreamEvents.Standing(3, 1, Map.of("s", ago)));
    assertThat(values())
        .isEqualTo(
            Map.of("streams", 3, "streamProblems", 1, "completeUntil", ago, "latePeriods", 0L));
    shown.show(new StreamEvents.Standing(3, 0, Map.of("s", ago - 2 * 3600)));
    assertThat(values()).containsEntry("latePeriods", 2L).containsEntry("streamProblems", 0);
    shown.show(new StreamEvents.Standing(2, 0, Map.of()));
    assertThat(values()).containsEntry("latePeriods", 0L);
  }
}
