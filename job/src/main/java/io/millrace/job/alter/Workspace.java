package io.millrace.job.alter;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.millrace.connectors.clickhouse.server.ClickHouse;
import io.millrace.connectors.clickhouse.server.NoteTable;
import io.millrace.connectors.clickhouse.server.WorkTables;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.sql.SQLException;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

/**
 * All that one alter keeps in ClickHouse besides its row in the history: its notes, which hold the
 * statement and outlast a kill, and its copies of the table.
 */
final class Workspace {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final String STATEMENT = "statement";
  private static final String STAGE = "stage";
  private static final String FAILURE = "failure";
  private static final int WORD = 8;

  private final String id;
  private final String notesTable;
  private final WorkTables work;
  private final NoteTable notes;

  /** What was noted. */
  record Notes(Map<String, String> all) {
    /** In ClickHouse's spelling. It is gone once a cancel has begun. */
    Optional<String> statement() {
      return Optional.ofNullable(all.get(STATEMENT));
    }

    Optional<String> failure() {
      return Optional.ofNullable(all.get(FAILURE));
    }

    Optional<Stage> stage() {
      try {
        return all.containsKey(STAGE)
            ? Optional.of(JSON.readValue(all.get(STAGE), Stage.class))
            : Optional.empty();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    boolean isDone(Stage stage, Stage.Task task) {
      return all.containsKey(doneNote(stage, task));
    }
  }

  Workspace(ClickHouse clickhouse, String id) {
    this.id = id;
    this.notesTable = WorkTables.PREFIX + id + "_notes";
    this.work = new WorkTables(clickhouse);
    this.notes = new NoteTable(clickhouse, notesTable);
  }

  /** Eight random hexadecimal digits. */
  static String newWord() {
    return word(UUID.randomUUID().toString());
  }

  private static String word(String uuid) {
    return uuid.substring(0, WORD);
  }

  /** The name tells which table was copied, so that a commit finds all the copies of that one. */
  String newStageName(Standing standing) {
    return id + "_" + word(standing.uuid()) + "_" + newWord();
  }

  void create(String statement) throws SQLException {
    notes.create();
    notes.put(STATEMENT, statement);
  }

  Notes read() throws SQLException {
    return new Notes(notes.read());
  }

  void noteStage(Stage stage) throws SQLException {
    notes.put(STAGE, JSON.valueToTree(stage).toString());
  }

  void noteDone(Stage stage, Stage.Task task) throws SQLException {
    notes.put(doneNote(stage, task), "");
  }

  private static String doneNote(Stage stage, Stage.Task task) {
    return stage.name() + " " + task.partition();
  }

  void noteFailure(String reason) throws SQLException {
    notes.put(FAILURE, reason);
  }

  /** Returns whether there were any. */
  boolean dropCopiesNotOf(String uuid) throws SQLException {
    String spared = WorkTables.PREFIX + id + "_" + word(uuid) + "_";
    return work.dropAll(
        WorkTables.PREFIX + id + "_", it -> !it.equals(notesTable) && !it.startsWith(spared));
  }

  void dropCopies() throws SQLException {
    work.dropAll(WorkTables.PREFIX + id + "_", it -> !it.equals(notesTable));
  }

  /** The notes go first. No stage can be completed without them, and so no commit. */
  void drop() throws SQLException {
    work.drop(notesTable);
    dropCopies();
  }
}
