package io.millrace.job.check;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.Uninterruptibles;
import io.millrace.connectors.row.BadSetting;
import io.millrace.connectors.row.Refusal;
import io.millrace.connectors.row.Table;
import io.millrace.job.pipeline.Pipeline;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Gathers what is wrong, so that one failed step does not hide the next. Steps that run side by
 * side each have a part to themselves, so the report's order does not depend on which ends first.
 */
final class Findings {
  /** Fewer than the connections that ClickHouse's client keeps. */
  private static final int AT_ONCE = 8;

  private final Pipeline pipeline;
  private final List<Refusal> problems = new ArrayList<>();
  private final List<String> notes = new ArrayList<>();
  private final List<Findings> parts = new ArrayList<>();

  interface Step {
    void run() throws SQLException;
  }

  /** Finds the statements that one table needs. */
  interface TableStep {
    List<String> statementsFor(Table table) throws SQLException;
  }

  Findings(Pipeline pipeline) {
    this.pipeline = pipeline;
  }

  /** Runs a step, and keeps its refusal. A server that fails ends all its steps. */
  void attempt(Step step) throws SQLException {
    try {
      step.run();
    } catch (Refusal e) {
      add(e);
    }
  }

  /** The same for a step that asks no SQL server. */
  void judge(Runnable step) {
    try {
      step.run();
    } catch (Refusal e) {
      add(e);
    }
  }

  /** Findings that are told after these, and after the parts that were made earlier. */
  Findings part() {
    Findings part = new Findings(pipeline);
    parts.add(part);
    return part;
  }

  /** Judges a step on a thread of its own. Join it before reading these findings. */
  CompletableFuture<Void> begin(Consumer<Findings> step) {
    Findings part = part();
    return CompletableFuture.runAsync(
        () -> part.judge(() -> step.accept(part)),
        task -> new Thread(task, "millrace-check").start());
  }

  /** Attempts a step for several tables at once, and returns the statements in their order. */
  List<String> attemptEach(List<Table> tables, TableStep step) throws SQLException {
    ExecutorService threads = Executors.newFixedThreadPool(AT_ONCE);
    try {
      List<String> statements = new ArrayList<>();
      for (Future<List<String>> answer :
          tables.stream().map(table -> threads.submit(() -> step.statementsFor(table))).toList()) {
        attempt(() -> statements.addAll(await(answer)));
      }
      return statements;
    } finally {
      threads.shutdownNow();
    }
  }

  private static <T> T await(Future<T> answer) throws SQLException {
    try {
      return requireNonNull(Uninterruptibles.getUninterruptibly(answer));
    } catch (ExecutionException e) {
      Throwable cause = requireNonNull(e.getCause());
      Throwables.throwIfInstanceOf(cause, SQLException.class);
      Throwables.throwIfUnchecked(cause);
      throw new IllegalStateException(cause);
    }
  }

  void add(Refusal problem) {
    problems.add(problem instanceof BadSetting bad ? pipeline.locate(bad) : problem);
  }

  void add(String problem) {
    add(new Refusal(problem));
  }

  void note(String note) {
    notes.add(note);
  }

  /** Each once, though several steps may have met it. */
  List<Refusal> problems() {
    Map<String, Refusal> distinct = new LinkedHashMap<>();
    withParts()
        .flatMap(each -> each.problems.stream())
        .forEach(problem -> distinct.putIfAbsent(problem.getMessage(), problem));
    return List.copyOf(distinct.values());
  }

  List<String> notes() {
    return withParts().flatMap(each -> each.notes.stream()).toList();
  }

  private Stream<Findings> withParts() {
    return Stream.concat(Stream.of(this), parts.stream().flatMap(Findings::withParts));
  }

  void throwAny() {
    if (!problems().isEmpty()) {
      throw Problems.of(problems());
    }
  }
}
