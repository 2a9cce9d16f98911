package io.millrace.job.alter;

import io.millrace.connectors.clickhouse.server.AlterHistory;
import io.millrace.connectors.clickhouse.server.AlterRow;
import io.millrace.connectors.clickhouse.server.Catalog;
import io.millrace.connectors.clickhouse.server.Change;
import io.millrace.connectors.clickhouse.server.ClickHouse;
import io.millrace.connectors.clickhouse.server.Failure;
import io.millrace.connectors.clickhouse.server.LetterTable;
import io.millrace.connectors.clickhouse.server.Parser;
import io.millrace.connectors.clickhouse.server.StoredTable;
import io.millrace.connectors.row.Refusal;
import io.millrace.job.pipeline.Pipeline;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * The alters of one pipeline. They need ClickHouse, and not the job.
 *
 * @param user who is written into the history
 * @param workers how many partitions are rewritten at once
 * @param progress takes a line for each step that is worth telling
 */
public record Alters(
    Pipeline pipeline, ClickHouse clickhouse, String user, int workers, Consumer<String> progress) {

  public static final int DEFAULT_WORKERS = 2;

  /** Judges a statement, and records it. It is yet to be {@linkplain Alter#stage staged}. */
  public Alter submit(String statement) throws SQLException {
    Parser parser = new Parser(clickhouse);
    String spelt = judged(() -> parser.spell(statement));
    AlterStatement parsed = AlterStatement.parse(spelt);
    String database = pipeline.clickhouse().database();
    if (parsed.database() != null && !parsed.database().equals(database)) {
      throw new Refusal(
          "The pipeline writes to the database \"%s\", not to \"%s\". Correct the name, or leave it out."
              .formatted(database, parsed.database()));
    }
    judge(parsed.table(), parsed.change());
    AlterRow.Signature now = AlterRow.Signature.now(user);
    AlterRow row =
        new AlterRow(
            Workspace.newWord(),
            parsed.table(),
            parser.mask(spelt),
            AlterRow.State.STAGING,
            AlterRow.Progress.NONE,
            now,
            now);
    history().create();
    history().write(row);
    Alter alter = new Alter(this, row);
    alter.workspace().create(spelt);
    return alter;
  }

  /** Refuses a change that the table, as it is now, cannot have. */
  Target judge(String table, Change change) throws SQLException {
    Target target = Target.find(pipeline, table);
    Standing.read(clickhouse, pipeline.name(), table).requireLoaded(table);
    Catalog catalog = new Catalog(clickhouse);
    if (!catalog.canExchangeTables()) {
      throw Standing.cannotAlter(
          table, "its database cannot exchange tables. Use one with the engine Atomic.");
    }
    target.admit(change, catalog.columns(table));
    Parser.Inputs inputs = judged(() -> new Parser(clickhouse).inputs(table, change));
    if (inputs.otherTables() > 0) {
      throw new Refusal("An alter cannot read another table. Write the values out.");
    }
    if (!inputs.unsteady().isEmpty()) {
      throw new Refusal(
          "An alter must give the same result at staging and at commit, and %s may not. Write the value out."
              .formatted(String.join(" and ", inputs.unsteady())));
    }
    return target;
  }

  private interface Question<T> {
    T ask() throws SQLException;
  }

  private static <T> T judged(Question<T> question) throws SQLException {
    try {
      return question.ask();
    } catch (SQLException e) {
      Failure failure = Failure.of(e);
      if (failure.isPassing() || failure.isNotGranted() || failure.isNotLetIn()) {
        throw e;
      }
      throw new Refusal(
          "ClickHouse refuses the statement: %s. Correct it."
              .formatted(failure.reason().replaceFirst("[.:]? ?:? [Ii]n scope .*", "")));
    }
  }

  /** The oldest first. */
  public List<AlterRow> list() throws SQLException {
    return history().list();
  }

  public Alter find(String id) throws SQLException {
    return list().stream()
        .filter(row -> row.id().equals(id))
        .findAny()
        .map(row -> new Alter(this, row))
        .orElseThrow(() ->
            new Refusal(
                "The pipeline \"%s\" has no alter \"%s\". `millrace alter list` shows the ids."
                    .formatted(pipeline.name(), id)));
  }

  /**
   * Finishes the commit that made a table, if its command did not live to. All other copies of the
   * old table go too, since they hold what was erased.
   */
  void finishCommit(String table) throws SQLException {
    StoredTable stored = StoredTable.read(clickhouse, table).orElse(null);
    if (stored == null || stored.lastAlter().isEmpty()) {
      return;
    }
    List<Alter> open =
        list().stream()
            .filter(row -> row.table().equals(table) && !row.state().isFinal())
            .map(row -> new Alter(this, row))
            .toList();
    for (Alter live : open) {
      if (live.row().id().equals(stored.lastAlter().get())) {
        live.workspace().drop();
        for (Alter other : open) {
          if (other.workspace().dropCopiesNotOf(stored.uuid())) {
            other.record(AlterRow.State.STALE);
          }
        }
        live.record(AlterRow.State.COMMITTED);
      }
    }
  }

  /** Where else the values that an alter of this table removes may be, or may come back from. */
  public List<String> warnings(String table) throws SQLException {
    List<String> warnings = new ArrayList<>();
    warnings.add(
        pipeline.selection().feed(table).isPresent()
            ? "PostgreSQL stays the truth: a later change of a row, a load or a repair undoes the alter. Make the same change there."
            : "Kafka keeps its own copies, which a rewind would read again.");
    for (String view : new Catalog(clickhouse).views(table)) {
      warnings.add(
          "The materialized view %s keeps its own copies. Alter its target too.".formatted(view));
    }
    LetterTable letters = new LetterTable(clickhouse, pipeline.name());
    if (letters.exists() && !letters.newest(table, Map.of(), 1).isEmpty()) {
      warnings.add(
          "The table has dead letters, which keep their own copies. `millrace dead-letters purge` removes them.");
    }
    return warnings;
  }

  AlterHistory history() {
    return new AlterHistory(clickhouse, pipeline.name());
  }

  void say(String line) {
    progress.accept(line);
  }
}
