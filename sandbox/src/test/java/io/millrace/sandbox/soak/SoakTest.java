package io.millrace.sandbox.soak;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.sandbox.servers.TemporarySandbox;
import java.util.EnumSet;
import java.util.Set;
import org.junit.jupiter.api.Test;

class SoakTest {
  @Test
  void oneFaultOfEachKindLosesDoublesAndMisplacesNoRow() throws Exception {
    Set<Fault> inflicted = EnumSet.noneOf(Fault.class);
    try (var temporary = new TemporarySandbox();
        var soak = new Soak(temporary.sandbox(), temporary.dir(), 1)) {
      assertThat(soak.run(Fault.values().length, inflicted::add))
          .hasSize(9)
          .allMatch(finding -> finding.rows() > 0)
          .allMatch(Audit.Finding::isEqual);
    }
    assertThat(inflicted).containsExactlyInAnyOrder(Fault.values());
  }
}
