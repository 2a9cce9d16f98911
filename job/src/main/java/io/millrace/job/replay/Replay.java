package io.millrace.job.replay;

import io.millrace.connectors.clickhouse.server.ClickHouse;
import io.millrace.connectors.clickhouse.server.LetterTable;
import io.millrace.connectors.clickhouse.server.RequestTable;
import io.millrace.connectors.kafka.decode.Letters;
import io.millrace.connectors.kafka.decode.RecordDecoder;
import io.millrace.connectors.kafka.feed.KafkaFeed;
import io.millrace.connectors.kafka.server.KafkaServer;
import io.millrace.connectors.row.DeadLetters;
import io.millrace.connectors.row.Element;
import io.millrace.connectors.row.RowsBuilder;
import io.millrace.connectors.row.type.BadValue;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Decodes dead letters again, in the order of their versions. Each becomes a row, or a new letter
 * with today's reason. So all letters up to one version are spent, and that version is all that has
 * to be remembered for a replay to happen exactly once.
 */
public final class Replay {
  private final KafkaServer server;
  private final String pipeline;

  /** A table's letters that come next, and the version up to which none is then left. */
  record Page(KafkaFeed feed, List<LetterTable.Stored> letters, long last) {}

  Replay(KafkaServer server, String pipeline) {
    this.server = server;
    this.pipeline = pipeline;
  }

  /** The position that asks for a table's replay, and that answers in the ledger. */
  public static String position(String table) {
    return table + " replayed";
  }

  /** The next page that a request asks for, given how far each table has been replayed. */
  Optional<Page> next(ClickHouse clickhouse, List<KafkaFeed> feeds, Map<String, Long> replayed)
      throws SQLException {
    var requests = new RequestTable(clickhouse, pipeline).read(RequestTable.Kind.REPLAY);
    for (KafkaFeed feed : feeds) {
      long after = replayed.getOrDefault(feed.name(), 0L);
      long asked =
          requests.getOrDefault(feed.name(), Map.of()).getOrDefault(position(feed.name()), 0L);
      if (asked > after) {
        var letters = new LetterTable(clickhouse, pipeline).page(feed.name(), after, asked);
        return Optional.of(
            new Page(
                feed,
                letters,
                letters.isEmpty() ? asked : letters.get(letters.size() - 1).version()));
      }
    }
    return Optional.empty();
  }

  void decode(Page page, Consumer<Element> out) {
    String table = page.feed().name();
    RecordDecoder decoder = new RecordDecoder(server, page.feed());
    RowsBuilder rows = new RowsBuilder(decoder.table());
    RowsBuilder letters = new RowsBuilder(DeadLetters.TABLE);
    for (LetterTable.Stored stored : page.letters()) {
      try {
        decoder.decode(Letters.toRecord(stored.letter()), rows);
      } catch (BadValue e) {
        DeadLetters.write(letters, 0, pipeline, table, e.reason(), stored.letter());
      }
    }
    // The table's own source may not have told the sink of a new definition yet.
    out.accept(new Element.Floor(decoder.table(), 0));
    rows.drainTo(out);
    letters.drainTo(out);
    Map<String, Long> reached = Map.of(position(table), page.last());
    out.accept(new Element.Mark(table, reached));
    out.accept(new Element.Mark(DeadLetters.NAME, reached));
  }
}
