package io.millrace.job.streams.source;

import io.millrace.connectors.clickhouse.server.ClickHouse;
import io.millrace.connectors.clickhouse.server.Failure;
import io.millrace.connectors.kafka.event.EventField;
import io.millrace.connectors.row.Refusal;
import io.millrace.job.streams.catalog.Catalog;
import io.millrace.job.streams.catalog.StreamRow;
import io.millrace.job.streams.catalog.StreamSettings;
import io.millrace.job.streams.catalog.StreamSurveyor;
import io.millrace.job.streams.catalog.Survey;
import io.millrace.job.streams.completeness.Canaries;
import io.millrace.job.streams.completeness.Judge;
import java.sql.SQLException;
import java.util.Collection;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The enumerator's thread for all that waits on a server: it surveys, sends canaries and judges. An
 * outage only delays these, and the known streams go on.
 */
final class Watch {
  private static final Logger LOG = LoggerFactory.getLogger(Watch.class);
  private static final long TICK_MILLIS = 250;
  private static final long RETRY_MILLIS = 2000;
  private static final long LONGEST_UNJUDGED_MILLIS = 30_000;

  private final StreamSettings settings;
  private final Runnable changed;
  private final Canaries canaries;
  private final Thread thread = new Thread(this::run, "millrace-streams");

  private volatile Catalog catalog;
  private volatile boolean surveyed;
  private volatile long nextSurvey;
  private volatile List<String> problems = List.of();
  private volatile Collection<StreamRow> told = List.of();
  private volatile boolean stopped;
  private volatile @Nullable Throwable failure;
  private long nextVerdict;

  /** It runs {@code changed} when there may be something new for the readers. */
  Watch(StreamSettings settings, Catalog restored, Runnable changed) {
    this.settings = settings;
    this.catalog = restored;
    this.changed = changed;
    this.canaries = new Canaries(settings);
    thread.setDaemon(true);
  }

  void start() {
    thread.start();
  }

  void stop() {
    stopped = true;
    thread.interrupt();
  }

  Catalog catalog() {
    return catalog;
  }

  /** Until then, the catalog may follow an earlier run's pipeline file. */
  boolean hasSurveyed() {
    return surveyed;
  }

  void grow(String table, List<EventField> fields) {
    change(known -> known.grown(table, fields));
  }

  private synchronized void change(UnaryOperator<Catalog> change) {
    catalog = change.apply(catalog);
  }

  /** Has the next survey begin at once. */
  void hurry() {
    nextSurvey = 0;
  }

  StreamEvents.Standing standing() {
    return new StreamEvents.Standing(
        catalog.active().size(),
        problems.size(),
        told.stream()
            .filter(row -> row.firstPeriod() > 0)
            .collect(Collectors.toMap(row -> row.stream().tableName(), StreamRow::completeUntil)));
  }

  /** Fails the job if the thread has ended. */
  void rethrow() {
    if (failure != null) {
      throw new IllegalStateException("Watching the streams failed", failure);
    }
  }

  private void run() {
    try {
      while (!stopped) {
        watchUntilAnOutage();
        Thread.sleep(RETRY_MILLIS);
      }
    } catch (Throwable e) {
      failure = e;
      notifyUnlessStopped();
    }
  }

  private void notifyUnlessStopped() {
    if (!stopped) {
      changed.run();
    }
  }

  private void watchUntilAnOutage() throws InterruptedException {
    try (ClickHouse clickhouse = settings.clickhouse().connect()) {
      Judge judge = new Judge(clickhouse, settings);
      if (!surveyed) {
        change(
            restored -> restored.adopting(judge.told().stream().map(StreamRow::stream).toList()));
      }
      hurry();
      while (!stopped) {
        tick(judge, System.currentTimeMillis());
        Thread.sleep(TICK_MILLIS);
      }
    } catch (SQLException e) {
      report(List.of(Failure.of(e).explain(settings.clickhouse()).getMessage()));
    } catch (Refusal | KafkaException e) {
      report(List.of(String.valueOf(e.getMessage())));
    }
  }

  private void tick(Judge judge, long now) throws SQLException, InterruptedException {
    if (now >= nextSurvey || canaries.areDue(now)) {
      nextSurvey = now + settings.refresh().toMillis();
      Survey survey = StreamSurveyor.survey(settings, catalog);
      // A table is told of before it is made, or a command would take it for someone else's.
      judge.tell(catalog.after(survey, settings));
      change(known -> known.after(survey, settings));
      surveyed = true;
      report(catalog.problems(survey));
      canaries.send(catalog.active(), survey.millis());
    }
    judge.tell(catalog);
    if (now >= nextVerdict) {
      nextVerdict = now + Math.min(LONGEST_UNJUDGED_MILLIS, settings.period().toMillis() / 10);
      judge.judge();
      told = judge.told();
      notifyUnlessStopped();
    }
  }

  /** Each problem is logged when it arises. */
  private void report(List<String> now) {
    if (stopped) {
      return;
    }
    now.stream()
        .filter(problem -> !problems.contains(problem))
        .forEach(problem -> LOG.error("Streams: {}", problem));
    if (now.isEmpty() && !problems.isEmpty()) {
      LOG.info("Streams: no problem is left.");
    }
    problems = now;
    changed.run();
  }
}
