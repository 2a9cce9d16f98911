package io.millrace.job.status;

import com.google.common.collect.Maps;
import io.millrace.connectors.postgres.catalog.SlotUse;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.flink.metrics.MetricGroup;
import org.jspecify.annotations.Nullable;

/** Shows the latest {@link Status} as Flink metrics. A figure that is not known is NaN. */
final class Gauges implements Consumer<Status> {
  private static final Map<String, Function<TableStatus, @Nullable Number>> OF_TABLES =
      Map.of(
          "lagSeconds", TableStatus::lagSeconds,
          "rows", TableStatus::rows,
          "moves", TableStatus::moves,
          "deadLetters", TableStatus::deadLetters,
          "parts", TableStatus::parts,
          "loaded", TableStatus::loaded,
          "loadSecondsLeft", TableStatus::secondsLeft,
          "loadWaits", table -> table.state() == TableStatus.State.WAITING ? 1 : 0);

  private final MetricGroup group;
  private final Set<String> registered = new HashSet<>();
  private volatile @Nullable Status status;
  private volatile Map<String, TableStatus> tables = Map.of();
  private volatile long takenAt = System.nanoTime();

  Gauges(MetricGroup operator, String pipeline) {
    group = operator.addGroup("millrace").addGroup("pipeline", pipeline);
    group.gauge("statusAgeSeconds", () -> (System.nanoTime() - takenAt) / 1e9);
    group.gauge(
        "problems", () -> value(Optional.ofNullable(status).map(now -> now.problems().size())));

    group.gauge(
        "slotRetainedBytes",
        () -> value(Optional.ofNullable(status).map(Status::slot).map(SlotUse::retainedBytes)));
    group.gauge(
        "slotSafeBytes",
        () -> value(Optional.ofNullable(status).map(Status::slot).map(SlotUse::safeBytes)));
  }

  private static double value(Optional<? extends Number> figure) {
    return figure.map(Number::doubleValue).orElse(Double.NaN);
  }

  @Override
  public void accept(Status latest) {
    status = latest;
    tables = Maps.uniqueIndex(latest.tables(), TableStatus::name);
    takenAt = System.nanoTime();
    for (String table : tables.keySet()) {
      if (registered.add(table)) {
        MetricGroup own = group.addGroup("table", table);
        OF_TABLES.forEach((name, figure) ->
            own.gauge(name, () -> value(Optional.ofNullable(tables.get(table)).map(figure))));
      }
    }
  }
}
