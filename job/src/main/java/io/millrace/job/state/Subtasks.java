package io.millrace.job.state;

import io.millrace.connectors.row.Element;
import io.millrace.connectors.row.Rows;
import java.util.Arrays;
import java.util.function.Consumer;
import org.apache.flink.runtime.state.KeyGroupRangeAssignment;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;

/** The subtasks of the keyed operators, which all run at the job's parallelism, and their keys. */
public final class Subtasks {
  private final int[] byKeyGroup;
  private final StateKey[] addresses;

  public Subtasks(int parallelism, int maxParallelism) {
    byKeyGroup = new int[maxParallelism];
    Arrays.setAll(
        byKeyGroup,
        group ->
            KeyGroupRangeAssignment.computeOperatorIndexForKeyGroup(
                maxParallelism, parallelism, group));
    addresses = new StateKey[parallelism];
    for (int page = 0, missing = parallelism; missing > 0; page++) {
      int subtask = of(StateKey.hash(0, page));
      if (addresses[subtask] == null) {
        addresses[subtask] = new StateKey(0, page);
        missing--;
      }
    }
  }

  public static Subtasks of(AbstractStreamOperator<?> operator) {
    var task = operator.getRuntimeContext().getTaskInfo();
    return new Subtasks(task.getNumberOfParallelSubtasks(), task.getMaxNumberOfParallelSubtasks());
  }

  /** The subtask that owns the key with this hash. */
  public int of(int hash) {
    return byKeyGroup[KeyGroupRangeAssignment.computeKeyGroupForKeyHash(hash, byKeyGroup.length)];
  }

  public Addressed address(int subtask, Element element) {
    return new Addressed(addresses[subtask], element);
  }

  public void sendToAll(Element element, Consumer<Addressed> out) {
    for (int subtask = 0; subtask < addresses.length; subtask++) {
      out.accept(address(subtask, element));
    }
  }

  /** Sends each row to the subtask that owns its key, keeping their order. */
  public void split(Rows rows, RowHash hash, Consumer<Addressed> out) {
    if (addresses.length == 1) {
      out.accept(address(0, rows));
      return;
    }
    int[] targets = hash.ofAll(rows);
    int[] sizes = new int[addresses.length];
    int[] counts = new int[addresses.length];
    for (int i = 0, row = 0; i < targets.length; i++, row = rows.end(row)) {
      targets[i] = of(targets[i]);
      sizes[targets[i]] += rows.end(row) - row;
      counts[targets[i]]++;
    }
    byte[][] shares = Arrays.stream(sizes).mapToObj(byte[]::new).toArray(byte[][]::new);
    int[] filled = new int[addresses.length];
    for (int i = 0, row = 0; i < targets.length; i++, row = rows.end(row)) {
      int length = rows.end(row) - row;
      System.arraycopy(rows.data(), row, shares[targets[i]], filled[targets[i]], length);
      filled[targets[i]] += length;
    }
    for (int subtask = 0; subtask < shares.length; subtask++) {
      if (counts[subtask] > 0) {
        out.accept(
            address(
                subtask,
                new Rows(rows.table(), shares[subtask], counts[subtask], rows.sweptFloor())));
      }
    }
  }
}
