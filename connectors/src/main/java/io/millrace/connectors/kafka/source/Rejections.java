package io.millrace.connectors.kafka.source;

import io.millrace.connectors.text.Printable;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Raises an alarm, at most once a minute, while a table rejects nearly all of its records. */
final class Rejections {
  private static final int SAMPLE = 50;
  private static final long QUIET_NANOS = TimeUnit.MINUTES.toNanos(1);

  private final String table;
  private final Consumer<String> alarm;
  private long records;
  private long rejected;
  private String lastReason = "";
  private @Nullable Long lastAlarm;

  Rejections(String table, Consumer<String> alarm) {
    this.table = table;
    this.alarm = alarm;
  }

  void add(String reason) {
    rejected++;
    lastReason = reason;
  }

  /** Takes the number of records since the last call, the rejected ones included. */
  void judge(int count, long nanoTime) {
    records += count;
    if (records < SAMPLE) {
      return;
    }
    if (rejected * 10 >= records * 9
        && (lastAlarm == null || nanoTime - lastAlarm >= QUIET_NANOS)) {
      lastAlarm = nanoTime;
      alarm.accept(
          "table \"%s\" rejected %d of its last %d records. The last reason: %s. Check its format and columns, then run `millrace dead-letters replay`."
              .formatted(table, rejected, records, Printable.line(lastReason)));
    }
    records = 0;
    rejected = 0;
  }
}
