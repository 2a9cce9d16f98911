package io.millrace.connectors.postgres.load;

import static java.util.Objects.requireNonNull;

import io.millrace.connectors.postgres.catalog.SourceTable;
import io.millrace.connectors.postgres.feed.Encoders;
import io.millrace.connectors.postgres.feed.Plan;
import io.millrace.connectors.postgres.feed.Selection;
import io.millrace.connectors.postgres.feed.TableReader;
import java.io.IOException;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** Copies chunks on one connection. */
public final class ChunkReader {
  private static final String UNDEFINED_TABLE = "42P01";

  private final TableReader reader;
  private final Selection selection;
  private final Runnable pace;
  private @Nullable Plan last;

  /** The readers share the selection's rate equally. */
  public ChunkReader(TableReader reader, Selection selection, int readers) {
    this.reader = reader;
    this.selection = selection;
    this.pace =
        selection.loadRate() == 0 ? () -> {} : new Pace((double) selection.loadRate() / readers);
  }

  /** Copies a chunk, or returns false if the table is no longer as it was when its load began. */
  public boolean read(Chunk chunk, Encoders.Receiver receiver)
      throws IOException, SQLException, InterruptedException {
    Plan plan = begin(chunk);
    boolean whole = plan != null && plan.projections().size() == chunk.feeds().size();
    if (whole) {
      reader.copy(
          requireNonNull(plan),
          chunk.firstBlock(),
          chunk.endBlock(),
          chunk.floor(),
          pace,
          receiver);
    }
    reader.end();
    return whole;
  }

  private @Nullable Plan begin(Chunk chunk) throws SQLException {
    SourceTable source;
    try {
      source = reader.begin(chunk.source());
    } catch (SQLException e) {
      if (!UNDEFINED_TABLE.equals(e.getSQLState())) {
        throw e;
      }
      return null;
    }
    if (source == null || source.flaw().isPresent()) {
      return null;
    }
    if (last == null || !last.source().equals(source)) {
      last = Plan.of(source, selection.feedsOf(source.name()));
    }
    return last.only(each -> each.isStillAsAt(chunk.feeds().getOrDefault(each.table().name(), 0L)));
  }
}
