package io.millrace.job.dedup;

import io.millrace.connectors.row.DeadLetters;
import io.millrace.connectors.row.Rows;
import io.millrace.job.state.Entries;
import io.millrace.job.state.MapEntries;
import io.millrace.job.state.MapStore;
import io.millrace.job.state.Pages;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** The rules over maps, with caches so small that they overflow all the time. */
final class Subtask {
  private static final int CACHE = 2048;

  final List<Samples.Written> written = new ArrayList<>();
  final List<Samples.Written> letters = new ArrayList<>();

  private final MapStore journal = new MapStore();

  private final Stamps stamps = new Stamps(0, 1);
  private long epoch;
  private Rules rules;
  Entries entries;

  Subtask() {
    open();
  }

  private void open() {
    entries = MapEntries.of(journal, CACHE);
    rules =
        new Rules(
            "p",
            stamps,
            new Pages(new MapStore(), CACHE),
            entries,
            element ->
                (element.tableName().equals(DeadLetters.NAME) ? letters : written)
                    .addAll(Samples.read((Rows) element)));
    stamps.enter(++epoch);
  }

  void accept(Rows rows) {
    rules.accept(rows);
  }

  /** Takes rows, and now and then a barrier, a restore or a tidying. */
  void accept(Rows rows, Random random) {
    accept(rows);
    switch (random.nextInt(100)) {
      case 0 -> restart();
      case 1, 2 -> barrier();
      case 3, 4 -> entries.tidy(() -> true);
      default -> {}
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
