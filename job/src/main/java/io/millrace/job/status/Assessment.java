package io.millrace.job.status;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.millrace.connectors.clickhouse.commit.Crowding;
import io.millrace.connectors.clickhouse.server.ClickHouse;
import io.millrace.connectors.clickhouse.server.Failure;
import io.millrace.connectors.clickhouse.server.LedgerRow;
import io.millrace.connectors.clickhouse.server.Pulse;
import io.millrace.connectors.kafka.feed.KafkaFeed;
import io.millrace.connectors.postgres.catalog.SlotUse;
import io.millrace.connectors.postgres.feed.Feed;
import io.millrace.connectors.postgres.feed.Selection;
import io.millrace.connectors.row.Table;
import io.millrace.job.hierarchy.HierarchyTables;
import io.millrace.job.pipeline.Pipeline;
import io.millrace.job.status.TableStatus.State;
import io.millrace.job.text.Amounts;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Says what the facts mean: each table's state, and what is wrong. */
public final class Assessment {
  /** How long a report waits for an answer of ClickHouse. Its questions are small. */
  public static final Duration PATIENCE = Duration.ofSeconds(10);

  /** A job that has missed three pulses is taken to have stopped. */
  private static final long SILENCE_MILLIS = Watch.PERIOD.toMillis() * 7 / 2;

  /** Over less time than this, a rate would show little but when the last checkpoint was. */
  private static final long SHORTEST_SPAN_MILLIS = 5000;

  private static final int MOST_NAMED = 5;

  private final Facts facts;
  private final Map<String, Pulse> newest;
  private final Map<String, List<Pulse>> fresh;
  private final Duration longestLag;
  private final boolean running;
  private final List<String> problems = new ArrayList<>();

  Assessment(Facts facts, Duration longestLag) {
    this.facts = facts;
    this.longestLag = longestLag;
    this.newest = facts.newest();
    boolean pulsing =
        newest.values().stream().anyMatch(pulse -> facts.now() - pulse.at() < SILENCE_MILLIS);
    this.fresh =
        pulsing ? facts.pulses().stream().collect(Collectors.groupingBy(Pulse::table)) : Map.of();
    SlotUse slot = facts.slot();
    this.running = facts.source() == null ? pulsing : slot != null && slot.active();
  }

  /** The lag beyond which a table counts as behind, unless the user says otherwise. */
  public static Duration longestLag(Pipeline pipeline) {
    return Duration.ofMinutes(1).plus(pipeline.checkpointInterval().multipliedBy(2));
  }

  /** Asks the servers. One that does not answer is among the problems. */
  public static Status of(Pipeline pipeline, Duration longestLag) {
    try (ClickHouse clickhouse = pipeline.clickhouse().connect(PATIENCE)) {
      return new Assessment(Facts.gather(pipeline, clickhouse), longestLag)
          .status(pipeline.name(), declaredTables(pipeline));
    } catch (SQLException e) {
      return new Status(
          pipeline.name(),
          null,
          null,
          List.of(),
          List.of(Failure.of(e).explain(pipeline.clickhouse()).getMessage()));
    }
  }

  /** Those that are known without a server. The job's pulses name the rest. */
  static List<String> declaredTables(Pipeline pipeline) {
    return Stream.of(
            pipeline.feeds().stream().map(Feed::table),
            pipeline.kafkaFeeds().stream().map(KafkaFeed::name),
            HierarchyTables.pathsTables(pipeline.hierarchies()).values().stream().map(Table::name))
        .flatMap(names -> names)
        .toList();
  }

  Status status(String pipeline, Collection<String> declared) {
    Map<String, Double> lags = new HashMap<>();
    for (Pulse pulse : newest.values()) {
      if (pulse.lag() != null && running && !fresh.isEmpty()) {
        lags.put(pulse.table(), pulse.lag());
      }
    }
    List<Selection.Obstacle> obstacles =
        facts.source() == null ? List.of() : facts.source().obstacles();
    Set<String> names = new HashSet<>(newest.keySet());
    names.addAll(declared);
    obstacles.stream().filter(this::hasCopy).map(Selection.Obstacle::table).forEach(names::add);
    List<TableStatus> tables = facts.pulsesNow(names, lags, "").stream().map(this::table).toList();
    problems.addAll(facts.troubles());
    judgeJob();
    judgeSlot();
    judgeTables(tables);
    obstacles.forEach(this::judgeObstacle);
    name(facts.lateStreams(), "Late streams", "See `millrace completeness`.");
    return new Status(
        pipeline, running, facts.slot(), tables, problems.stream().distinct().toList());
  }

  private TableStatus table(Pulse now) {
    List<Pulse> earlier =
        fresh.getOrDefault(now.table(), List.of()).stream()
            .filter(pulse -> running && now.at() - pulse.at() >= SHORTEST_SPAN_MILLIS)
            .toList();
    Pulse last = earlier.isEmpty() ? null : earlier.get(earlier.size() - 1);
    Double rate =
        last == null
            ? null
            : Math.max(0, now.rows() - last.rows()) * 1000.0 / (now.at() - last.at());
    return new TableStatus(
        now.table(),
        state(now),
        now.lag(),
        rate,
        now.loaded(),
        secondsLeft(now, earlier),
        now.rows(),
        now.moves(),
        now.deadLetters(),
        now.parts());
  }

  private State state(Pulse now) {
    LedgerRow row = facts.ledger().get(now.table());
    if (!running) {
      return State.STOPPED;
    } else if (row == null) {
      return State.STARTING;
    } else if (row.loading()) {
      return now.loaded() == null ? State.WAITING : State.LOADING;
    }
    return now.lag() != null && now.lag() > longestLag.toMillis() / 1000.0
        ? State.BEHIND
        : State.STREAMING;
  }

  /** At the pace of the last minute. */
  private static @Nullable Long secondsLeft(Pulse now, List<Pulse> earlier) {
    for (Pulse then : earlier) {
      if (then.floor() == now.floor()
          && then.loaded() != null
          && now.loaded() != null
          && now.loaded() > then.loaded()) {
        return Math.round(
            (1 - now.loaded()) / (now.loaded() - then.loaded()) * (now.at() - then.at()) / 1000);
      }
    }
    return null;
  }

  private void judgeJob() {
    Optional<Pulse> last = newest.values().stream().findAny();
    if (running) {
      last.filter(pulse -> !fresh.isEmpty() && !pulse.trouble().isEmpty())
          .ifPresent(pulse -> problems.add(pulse.trouble()));
      last.filter(unused -> fresh.isEmpty())
          .ifPresent(pulse ->
              problems.add(
                  "The job holds its slot, but has not reported for %s. See what its log says."
                      .formatted(age(pulse))));
    } else if (facts.ledger().isEmpty()) {
      problems.add("The job has not run yet. Start it with `millrace run`.");
    } else {
      problems.add(
          "The job is not running%s. See what its log says, and start it%s."
              .formatted(
                  last.map(pulse -> ", and last reported " + age(pulse) + " ago").orElse(""),
                  facts.slot() == null ? "" : ", or free its slot with `millrace retire`"));
    }
  }

  private String age(Pulse pulse) {
    return Amounts.seconds((facts.now() - pulse.at()) / 1000);
  }

  private void judgeSlot() {
    SlotUse slot = facts.slot();
    if (facts.source() == null || (slot == null && facts.ledger().isEmpty())) {
      return;
    }
    if (slot == null || slot.lost()) {
      problems.add(
          "The replication slot was %s. To go on, run `millrace resync PIPELINE --new-slot`."
              .formatted(slot == null ? "dropped" : "invalidated"));
    } else if (!slot.ready()) {
      problems.add("The slot cannot be made until " + blocker());
    } else if (slot.safeBytes() != null && slot.safeBytes() < slot.retainedBytes()) {
      problems.add(
          "PostgreSQL invalidates the slot after %s more of WAL. Let the job catch up, or raise max_slot_wal_keep_size."
              .formatted(Amounts.bytes(Math.max(0, slot.safeBytes()))));
    }
  }

  private boolean hasCopy(Selection.Obstacle obstacle) {
    return obstacle.table() != null && facts.ledger().containsKey(obstacle.table());
  }

  private void judgeObstacle(Selection.Obstacle obstacle) {
    problems.add(
        (hasCopy(obstacle)
                ? "The copy " + obstacle.table() + " cannot be loaded again. "
                : "Not copied: " + obstacle.source() + ". ")
            + obstacle.reason());
  }

  private String blocker() {
    Integer process = facts.source() == null ? null : facts.source().oldestWriter();
    return process == null
        ? "an open transaction ends. Look for it in pg_prepared_xacts."
        : "the open transaction of PostgreSQL process %1$d ends. Wait, or run: SELECT pg_terminate_backend(%1$d);"
            .formatted(process);
  }

  /** Every load waits for a moment, so only one that did at an earlier pulse too is blocked. */
  private boolean isBlocked(TableStatus table) {
    return table.state() == State.WAITING
        && fresh.getOrDefault(table.name(), List.of()).stream()
            .anyMatch(pulse ->
                facts.now() - pulse.at() >= SHORTEST_SPAN_MILLIS
                    && pulse.floor() == requireNonNull(facts.ledger().get(table.name())).floor());
  }

  private void judgeTables(List<TableStatus> tables) {
    name(tables, this::isBlocked, "Loads wait", "They cannot begin until " + blocker());
    name(
        tables,
        table -> table.state() == State.BEHIND,
        "More than " + Amounts.seconds(longestLag.toSeconds()) + " behind",
        "If the lag does not fall, see what the job's log says, or raise its parallelism.");
    name(
        tables,
        table -> table.parts() > Crowding.SLOW_FROM,
        "Too many parts",
        "The job slows down until ClickHouse's merges catch up. See that they are not stopped, or raise checkpoint-interval.");
    name(
        tables,
        table -> table.deadLetters() > 0,
        "Dead letters",
        "See `millrace dead-letters list`, and then replay or purge them.");
  }

  private void name(
      List<TableStatus> tables, Predicate<TableStatus> affected, String problem, String remedy) {
    name(tables.stream().filter(affected).map(TableStatus::name).toList(), problem, remedy);
  }

  private void name(List<String> names, String problem, String remedy) {
    if (!names.isEmpty()) {
      problems.add(
          "%s: %s%s. %s"
              .formatted(
                  problem,
                  names.stream().limit(MOST_NAMED).collect(joining(", ")),
                  names.size() > MOST_NAMED ? " and " + (names.size() - MOST_NAMED) + " more" : "",
                  remedy));
    }
  }
}
