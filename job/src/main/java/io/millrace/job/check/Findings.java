package io.millrace.job.check;

import io.millrace.connectors.row.BadSetting;
import io.millrace.connectors.row.Refusal;
import io.millrace.job.pipeline.Pipeline;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Gathers what is wrong, so that one failed step does not hide the next. */
final class Findings {
  private final Pipeline pipeline;
  private final Map<String, Refusal> problems = new LinkedHashMap<>();
  private final List<String> notes = new ArrayList<>();

  interface Step {
    void run() throws SQLException;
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

  void add(Refusal problem) {
    Refusal located = problem instanceof BadSetting bad ? pipeline.locate(bad) : problem;
    problems.putIfAbsent(located.getMessage(), located);
  }

  void add(String problem) {
    add(new Refusal(problem));
  }

  void note(String note) {
    notes.add(note);
  }

  List<Refusal> problems() {
    return List.copyOf(problems.values());
  }

  List<String> notes() {
    return List.copyOf(notes);
  }

  void throwAny() {
    if (!problems.isEmpty()) {
      throw Problems.of(problems());
    }
  }
}
