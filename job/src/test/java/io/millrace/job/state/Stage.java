package io.millrace.job.state;

import io.millrace.connectors.row.Element;
import io.millrace.connectors.row.ElementSerializer;
import io.millrace.connectors.row.Rows;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.apache.flink.runtime.checkpoint.OperatorSubtaskState;
import org.apache.flink.runtime.state.KeyGroupRangeAssignment;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.api.operators.StreamOperator;
import org.apache.flink.streaming.api.operators.TwoInputStreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.streaming.util.AbstractStreamOperatorTestHarness;
import org.apache.flink.streaming.util.KeyedOneInputStreamOperatorTestHarness;
import org.apache.flink.streaming.util.KeyedTwoInputStreamOperatorTestHarness;
import org.jspecify.annotations.Nullable;

/** All subtasks of a keyed operator, each in Flink's harness. */
@SuppressWarnings("unchecked")
public final class Stage implements AutoCloseable {
  private static final int KEY_GROUPS = 24;

  private final Supplier<StreamOperator<Element>> operators;
  private final List<AbstractStreamOperatorTestHarness<Element>> subtasks = new ArrayList<>();
  private @Nullable OperatorSubtaskState checkpoint;

  public Stage(Supplier<StreamOperator<Element>> operators, int parallelism) throws Exception {
    this.operators = operators;
    restore(parallelism);
  }

  /** Throws away all since the last barrier, and goes on from there. */
  public void restore(int parallelism) throws Exception {
    int before = subtasks.size();
    close();
    for (int index = 0; index < parallelism; index++) {
      var subtask = harness(parallelism, index);
      subtasks.add(subtask);
      subtask.setup(new ElementSerializer());
      if (checkpoint != null) {
        subtask.initializeState(
            AbstractStreamOperatorTestHarness.repartitionOperatorState(
                checkpoint, KEY_GROUPS, before, parallelism, index));
      }
      subtask.open();
    }
  }

  private AbstractStreamOperatorTestHarness<Element> harness(int parallelism, int index)
      throws Exception {
    StreamOperator<Element> operator = operators.get();
    if (operator instanceof OneInputStreamOperator) {
      return new KeyedOneInputStreamOperatorTestHarness<>(
          (OneInputStreamOperator<Addressed, Element>) operator,
          Addressed::address,
          StateKey.TYPE,
          KEY_GROUPS,
          parallelism,
          index);
    }
    return new KeyedTwoInputStreamOperatorTestHarness<>(
        (TwoInputStreamOperator<Addressed, Element, Element>) operator,
        Addressed::address,
        null,
        StateKey.TYPE,
        KEY_GROUPS,
        parallelism,
        index);
  }

  public void send(Rows rows, RowHash hash) throws Exception {
    List<Addressed> shares = new ArrayList<>();
    new Subtasks(subtasks.size(), KEY_GROUPS).split(rows, hash, shares::add);
    deliver(shares);
  }

  public void sendToAll(Element element) throws Exception {
    List<Addressed> shares = new ArrayList<>();
    new Subtasks(subtasks.size(), KEY_GROUPS).sendToAll(element, shares::add);
    deliver(shares);
  }

  /** By Flink's own rule, which ours must agree with. */
  private void deliver(List<Addressed> shares) throws Exception {
    for (Addressed share : shares) {
      var subtask =
          subtasks.get(
              KeyGroupRangeAssignment.assignKeyToParallelOperator(
                  share.address(), KEY_GROUPS, subtasks.size()));
      if (subtask instanceof KeyedOneInputStreamOperatorTestHarness) {
        ((KeyedOneInputStreamOperatorTestHarness<StateKey, Addressed, Element>) subtask)
            .processElement(new StreamRecord<>(share));
      } else {
        twoInputs(subtask).processElement1(new StreamRecord<>(share));
      }
    }
  }

  /** To the second input. */
  public void broadcast(List<Element> elements) throws Exception {
    for (var subtask : subtasks) {
      for (Element element : elements) {
        twoInputs(subtask).processElement2(new StreamRecord<>(element));
      }
    }
  }

  private static KeyedTwoInputStreamOperatorTestHarness<StateKey, Addressed, Element, Element>
      twoInputs(AbstractStreamOperatorTestHarness<Element> subtask) {
    return (KeyedTwoInputStreamOperatorTestHarness<StateKey, Addressed, Element, Element>) subtask;
  }

  public void barrier(long number) throws Exception {
    List<OperatorSubtaskState> states = new ArrayList<>();
    for (var subtask : subtasks) {
      subtask.prepareSnapshotPreBarrier(number);
      states.add(subtask.snapshot(number, 0));
    }
    checkpoint =
        AbstractStreamOperatorTestHarness.repackageState(
            states.toArray(OperatorSubtaskState[]::new));
  }

  public void finish() throws Exception {
    for (var subtask : subtasks) {
      subtask.getOperator().finish();
    }
  }

  /** What has been emitted since the last call. */
  public List<Element> take() {
    List<Element> emitted = new ArrayList<>();
    for (var subtask : subtasks) {
      emitted.addAll(subtask.extractOutputValues());
      subtask.getOutput().clear();
    }
    return emitted;
  }

  @Override
  public void close() throws Exception {
    for (var subtask : subtasks) {
      subtask.close();
    }
    subtasks.clear();
  }
}
