package io.millrace.job.dedup;

import io.millrace.connectors.row.DeadLetters;
import io.millrace.connectors.row.Rows;
import io.millrace.job.state.Entries;
import io.millrace.job.state.MapStore;
import io.millrace.job.state.Pages;
import io.millrace.job.state.Patrol;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** The rules over maps, with caches so small that they overflow all the time. */
final class Subtask {
  private static final int CACHE = 2048;

  final List<Samples.Written> written = new ArrayList<>();
  final List<Samples.Written> letters = new ArrayList<>();
  final MapStore stored = new MapStore();
  private final MapStore journal = new MapStore();
  private final MapStore paged = new MapStore();
  private final Stamps stamps = new Stamps(0, 1);
  private long epoch;
  private Rules rules;
  Patrol patrol;

  Subtask() {
    open();
  }

  private void open() {
    Entries entries = new Entries(stored, journal, CACHE, 16);
    patrol = new Patrol(entries, stored, () -> stored.keys().stream());
    rules =
        new Rules(
            "p",
            stamps,
            new Pages(paged, CACHE),
            entries,
            element ->
                (element.tableName().equals(DeadLetters.NAME) ? letters : written)
                    .addAll(Samples.read((Rows) element)));
    stamps.enter(++epoch);
  }

  void accept(Rows rows) {
    rules.accept(rows);
  }

  /** Takes rows, and now and then a barrier, a restore or a step of the patrol. */
  void accept(Rows rows, Random random) {
    accept(rows);
    switch (random.nextInt(100)) {
      case 0 -> restart();
      case 1, 2 -> barrier();
      default -> patrol.walk(random.nextInt(12));
    }
  }

  void barrier() {
    rules.flush();
    stamps.enter(++epoch);
  }

  void restart() {
    barrier();
    open();
  }

  List<Map<String, Object>> values() {
    return written.stream().map(Samples.Written::values).toList();
  }
}
