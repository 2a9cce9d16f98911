package io.millrace.connectors.kafka.source;

import static java.util.Objects.requireNonNull;

import io.millrace.connectors.row.Element;
import io.millrace.connectors.row.Rows;
import io.millrace.connectors.row.Table;
import io.millrace.connectors.row.type.TimeType;
import java.util.Arrays;

/**
 * How far one partition has got in a table's time column: the median of its last rows, which a few
 * wrong times do not sway, and never later than the present.
 */
final class PartitionTime {
  private static final int SAMPLES = 15;

  private final long[] millis = new long[SAMPLES];
  private int next;

  PartitionTime() {
    Arrays.fill(millis, Element.Clock.UNKNOWN);
  }

  void observe(Rows rows) {
    Table table = rows.table();
    int column = table.indexOf(requireNonNull(table.rule().timeColumn()));
    TimeType type = (TimeType) table.type(column);
    for (int row = 0, left = rows.count(); left > 0; row = rows.end(row), left--) {
      if (left <= SAMPLES) {
        int at = table.skip(rows.data(), rows.values(row), 0, column);
        millis[next] = type.read(rows.data(), at).toEpochMilli();
        next = (next + 1) % SAMPLES;
      }
    }
  }

  long millis() {
    long[] sorted = millis.clone();
    Arrays.sort(sorted);
    return Math.min(sorted[SAMPLES / 2], System.currentTimeMillis());
  }
}
