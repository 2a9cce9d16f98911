package io.millrace.job.streams.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.connectors.kafka.event.EventTable;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class CatalogTest {
  private static final EventStream FLOWING =
      new EventStream(
          "S", EventTable.named("s", 5, 0), Map.of("x.S", "x"), Map.of("x.S", 1), false, null, 0);
  private static final Catalog RESTORED = new Catalog("{}", Map.of("s", FLOWING));

  /** Only a stream that is not active has its table looked at for rows from before a rewind. */
  @Test
  void aRestoredStreamThatARewindDisownedMustBeAdmittedAnew() {
    assertThat(RESTORED.adopting(List.of(FLOWING.retired())).active()).isEmpty();
  }

  @Test
  void anyOtherGoesOn() {
    assertThat(RESTORED.adopting(List.of(FLOWING)).active()).containsExactly(FLOWING);
    assertThat(RESTORED.adopting(List.of()).active()).containsExactly(FLOWING);
  }
}
