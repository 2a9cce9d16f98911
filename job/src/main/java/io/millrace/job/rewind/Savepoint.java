package io.millrace.job.rewind;

import io.millrace.connectors.clickhouse.ClickHouseSink;
import io.millrace.connectors.clickhouse.commit.TableLog;
import io.millrace.connectors.clickhouse.commit.TableLogs;
import io.millrace.connectors.clickhouse.server.LedgerRow;
import io.millrace.connectors.row.Refusal;
import io.millrace.connectors.row.Table;
import io.millrace.job.run.StateDir;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.core.fs.FSDataInputStream;
import org.apache.flink.core.memory.DataInputViewStreamWrapper;
import org.apache.flink.runtime.checkpoint.Checkpoints;
import org.apache.flink.runtime.checkpoint.OperatorState;
import org.apache.flink.runtime.checkpoint.OperatorSubtaskState;
import org.apache.flink.runtime.checkpoint.metadata.CheckpointMetadata;
import org.apache.flink.runtime.state.KeyGroupsStateHandle;
import org.apache.flink.runtime.state.KeyedStateHandle;

/**
 * What the committers of a savepoint or checkpoint knew.
 *
 * @param logs by table
 */
public record Savepoint(Map<String, TableLog.Snapshot> logs) {
  /** Stands for a start without state. */
  public static final Savepoint START = new Savepoint(Map.of());

  /** Reads the metadata and the committers' files, and no other state. */
  public static Savepoint read(Path folder) {
    try (var in =
        new DataInputStream(
            new BufferedInputStream(Files.newInputStream(folder.resolve(StateDir.METADATA))))) {
      CheckpointMetadata metadata =
          Checkpoints.loadCheckpointMetadata(
              in, Savepoint.class.getClassLoader(), "file://" + folder.toAbsolutePath());
      OperatorState committer =
          metadata.getOperatorStates().stream()
              .filter(operator ->
                  operator.getOperatorUid().equals(Optional.of(ClickHouseSink.COMMITTER)))
              .findAny()
              .orElseThrow(() ->
                  new Refusal(
                      folder
                          + " is a savepoint of another job than Millrace. Name one of this pipeline."));
      Map<String, TableLog.Snapshot> logs = new TreeMap<>();
      for (OperatorSubtaskState subtask : committer.getStates()) {
        for (KeyedStateHandle handle : subtask.getRawKeyedState()) {
          read((KeyGroupsStateHandle) handle).forEach(log -> logs.put(log.name(), log));
        }
      }
      return new Savepoint(logs);
    } catch (IOException e) {
      throw new Refusal(
          "Cannot read the savepoint %s (%s). Name a whole copy of its folder."
              .formatted(folder, e));
    }
  }

  private static List<TableLog.Snapshot> read(KeyGroupsStateHandle handle) throws IOException {
    List<TableLog.Snapshot> logs = new ArrayList<>();
    try (FSDataInputStream in = handle.openInputStream()) {
      for (Tuple2<Integer, Long> group : handle.getGroupRangeOffsets()) {
        // A key group that was never written has a negative offset.
        if (group.f1 >= 0) {
          in.seek(group.f1);
          logs.addAll(TableLogs.read(new DataInputViewStreamWrapper(in)));
        }
      }
    }
    return logs;
  }

  /**
   * The row that a job from this savepoint can go on from: the ledger's own if it knows that batch,
   * or else the last that it had committed. The batches that it holds are then applied again.
   */
  LedgerRow anchor(LedgerRow now) {
    TableLog.Snapshot log = logs.get(now.table());
    if (log == null) {
      return LedgerRow.none(now.pipeline(), now.table());
    }
    return log.held().stream().anyMatch(batch -> batch.id().equals(now.batch()))
        ? now
        : log.committed();
  }

  /** The table as the savepoint had it, if it had stored any of it. */
  Optional<Table> table(String name) {
    return Optional.ofNullable(logs.get(name)).map(TableLog.Snapshot::table);
  }
}
