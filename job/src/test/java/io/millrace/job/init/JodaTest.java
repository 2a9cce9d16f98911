package io.millrace.job.init;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JodaTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          YYYY-MM-dd HH:mm:ss              | 2024-12-30 01:02:03                  | 2024-12-30T01:02:03Z
          yyyy-MM-dd'T'HH:mm:ss.SSSZ       | 2024-05-06T07:08:09.5+0200           | 2024-05-06T05:08:09.500Z
          yyyy-MM-dd'T'HH:mm:ss.SSSZZ      | 2024-05-06T07:08:09.123-01:30        | 2024-05-06T08:38:09.123Z
          yyyy-MM-dd HH:mm:ss.SSSSSS       | 2024-05-06 07:08:09.000012           | 2024-05-06T07:08:09.000012Z
          dd/MMM/yyyy [hh:mm aa] ZZZ       | 06/May/2024 [07:08 PM] Europe/Berlin | 2024-05-06T17:08:00Z
          """)
  void aPatternReadsWhatItWouldInJoda(String pattern, String text, Instant meant) {
    DateTimeFormatter java =
        DateTimeFormatter.ofPattern(Joda.toJava(pattern), Locale.ENGLISH).withZone(ZoneOffset.UTC);

    assertThat(java.parse(text, Instant::from)).isEqualTo(meant);
  }

  @Test
  void aLetterWithoutACounterpartIsNamed() {
    assertThatThrownBy(() -> Joda.toJava("xxxx-'W'ww")).hasMessageContaining("letter x");
  }
}
