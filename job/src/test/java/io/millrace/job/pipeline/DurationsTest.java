package io.millrace.job.pipeline;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.time.Duration;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DurationsTest {
  @ParameterizedTest
  @CsvSource({"250ms, PT0.25S", "0s, PT0S", "30 s, PT30S", "5m, PT5M", "1h, PT1H", "7d, P7D"})
  void readsANumberAndAUnit(String text, Duration expected) {
    assertThat(Durations.parse(text)).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource({
    "30, has no unit",
    "1.5s, is not a duration",
    "-1s, is not a duration",
    "1M, is not a duration",
    "1h30m, is not a duration",
    "2w, is not a duration",
    "36501d, is too long",
    "99999999999999999999s, is too long"
  })
  void refusesAnythingElse(String text, String reason) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Durations.parse(text))
        .withMessageContaining(reason);
  }
}
