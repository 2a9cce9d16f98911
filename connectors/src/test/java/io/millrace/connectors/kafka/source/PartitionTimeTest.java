package io.millrace.connectors.kafka.source;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.connectors.row.Column;
import io.millrace.connectors.row.Element;
import io.millrace.connectors.row.Layout;
import io.millrace.connectors.row.Mode;
import io.millrace.connectors.row.RowsBuilder;
import io.millrace.connectors.row.Rule;
import io.millrace.connectors.row.Table;
import io.millrace.connectors.row.TableDefinition;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class PartitionTimeTest {
  private static final Table TABLE =
      Table.of(
          new TableDefinition(
              "t",
              List.of(new Column("id", "String"), new Column("at", "DateTime64(3)")),
              List.of("id"),
              new Layout(
                  Mode.DEDUP,
                  List.of(),
                  null,
                  null,
                  new Rule(Rule.Hash.NONE, 1L, "at", null, null, Map.of()))));
  private static final long YEAR_2200 = Instant.parse("2200-01-01T00:00:00Z").toEpochMilli();

  private final PartitionTime time = new PartitionTime();

  private long after(int count, long millis) {
    RowsBuilder rows = new RowsBuilder(TABLE);
    for (int i = 0; i < count; i++) {
      rows.beginRow(0);
      rows.out().putString("key");
      rows.out().putLong(millis);
      rows.end();
    }
    time.observe(rows.build(0));
    return time.millis();
  }

  @Test
  void aFewWrongTimesDoNotMoveIt() {
    assertThat(after(1, YEAR_2200)).isEqualTo(Element.Clock.UNKNOWN);
    assertThat(after(100, 5000)).isEqualTo(5000);
    assertThat(after(3, YEAR_2200)).isEqualTo(5000);
    assertThat(after(3, 0)).isEqualTo(5000);
    assertThat(after(100, 9000)).isEqualTo(9000);
  }

  @Test
  void itNeverPassesThePresent() {
    assertThat(after(100, YEAR_2200)).isLessThanOrEqualTo(System.currentTimeMillis());
  }
}
