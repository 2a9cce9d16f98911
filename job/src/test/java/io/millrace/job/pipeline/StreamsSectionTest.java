package io.millrace.job.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.job.streams.catalog.StreamSettings;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StreamsSectionTest extends PipelineFiles {
  private static String file(String settings) {
    return HEAD + "kafka: {bootstrap-servers: 'k:9092'}\nstreams: {" + settings + "}\n";
  }

  private StreamSettings streams(String settings) {
    return Objects.requireNonNull(read(file(settings)).streams());
  }

  @Test
  void onlyTheConfigIsRequiredAndItIsBesideTheFile() {
    StreamSettings settings = streams("config: my streams.json");
    assertThat(Path.of(settings.config())).isEqualTo(dir.resolve("my streams.json"));
    assertThat(
            List.of(settings.refresh(), settings.period(), settings.grace(), settings.dedupTtl()))
        .containsExactly(
            Duration.ofSeconds(30), Duration.ofHours(1), Duration.ofMinutes(1), Duration.ofDays(7));
    assertThat(settings.mostColumns()).isEqualTo(200);
  }

  @Test
  void everyKeyIsRead() {
    StreamSettings settings =
        streams(
            """
            config: 'https://c/api?action=streams', schemas: 'https://s/primary', refresh: 2s, period: 10s, grace: 0s,
              dedup-ttl: 1h, max-columns: 9, include: [a, /b/], exclude: {private: true}, high-volume: c\
            """);
    assertThat(settings.config() + " " + settings.schemas())
        .isEqualTo("https://c/api?action=streams https://s/primary/");
    assertThat(
            List.of(settings.refresh(), settings.period(), settings.grace(), settings.dedupTtl()))
        .map(Duration::toSeconds)
        .containsExactly(2L, 10L, 0L, 3600L);
    assertThat(settings.mostColumns()).isEqualTo(9);
    assertThat(settings.include().names()).hasSize(2);
    assertThat(settings.exclude().settings()).containsExactly(Map.of("private", "true"));
    assertThat(settings.highVolume().names()).hasSize(1);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          refresh: 1s                           | config is missing
          config: 'ftp://c/a'                   | neither a path nor a URL
          config: 'https://me:hunter2@c/a'      | holds a user or a password
          config: a, schemas: 'https://s/?a=b'  | Remove the ?
          config: a, period: 1500ms             | not a whole number of seconds
          config: a, grace: 31m                 | more than half the period
          config: a, max-columns: 1001          | from 1 to 1000
          config: a, include: '/(/'             | is not a pattern
          config: a, perod: 1h                  | period
          """)
  void aMistakeHasItsLine(String settings, String reason) {
    assertThat(mistake(file(settings)))
        .startsWith("pipeline.yaml:5: streams: ")
        .contains(reason)
        .doesNotContain("hunter2");
  }
}
