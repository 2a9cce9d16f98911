package io.millrace.job.replay;

import static java.util.Objects.requireNonNull;

import io.millrace.connectors.clickhouse.server.ClickHouse;
import io.millrace.connectors.clickhouse.server.LetterTable;
import io.millrace.connectors.clickhouse.server.RequestTable;
import io.millrace.connectors.kafka.decode.Decoder;
import io.millrace.connectors.kafka.decode.Letters;
import io.millrace.connectors.kafka.decode.RecordDecoder;
import io.millrace.connectors.kafka.feed.KafkaFeed;
import io.millrace.connectors.row.DeadLetters;
import io.millrace.connectors.row.Element;
import io.millrace.connectors.row.RowsBuilder;
import io.millrace.connectors.row.type.BadValue;
import io.millrace.job.pipeline.Pipeline;
import io.millrace.job.streams.catalog.StreamRow;
import io.millrace.job.streams.catalog.StreamTable;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Decodes dead letters again, in the order of their versions. Each becomes a row, or a new letter
 * with today's reason. So all letters up to one version are spent, and that version is all that has
 * to be remembered for a replay to happen exactly once.
 */
public final class Replay {
  private static final String REPLAYED = " replayed";

  private final Pipeline pipeline;

  /** A table's letters that come next, and the version up to which none is then left. */
  record Page(Decoder decoder, List<LetterTable.Stored> letters, long last) {}

  Replay(Pipeline pipeline) {
    this.pipeline = pipeline;
  }

  /** The position that asks for a table's replay, and that answers in the ledger. */
  public static String position(String table) {
    return table + REPLAYED;
  }

  /** By table, how far the positions of the dead-letter table show it as replayed. */
  public static Map<String, Long> reached(Map<String, Long> positions) {
    return positions.entrySet().stream()
        .filter(it -> it.getKey().endsWith(REPLAYED))
        .collect(
            Collectors.toMap(
                it -> it.getKey().substring(0, it.getKey().lastIndexOf(REPLAYED)),
                Map.Entry::getValue));
  }

  /** The next page that a request asks for, given how far each table has been replayed. */
  Optional<Page> next(ClickHouse clickhouse, Map<String, Long> replayed) throws SQLException {
    var requests = new RequestTable(clickhouse, pipeline.name()).read(RequestTable.Kind.REPLAY);
    for (Map.Entry<String, Map<String, Long>> request : requests.entrySet()) {
      String table = request.getKey();
      long after = replayed.getOrDefault(table, 0L);
      long asked = request.getValue().getOrDefault(position(table), 0L);
      Decoder decoder = asked > after ? decoderOf(table, clickhouse) : null;
      if (decoder != null) {
        var letters = new LetterTable(clickhouse, pipeline.name()).page(table, after, asked);
        return Optional.of(
            new Page(
                decoder,
                letters,
                letters.isEmpty() ? asked : letters.get(letters.size() - 1).version()));
      }
    }
    return Optional.empty();
  }

  /** Null for a table that the job no longer fills. */
  private @Nullable Decoder decoderOf(String table, ClickHouse clickhouse) throws SQLException {
    for (KafkaFeed feed : pipeline.kafkaFeeds()) {
      if (feed.name().equals(table)) {
        return new RecordDecoder(requireNonNull(pipeline.kafka()), feed);
      }
    }
    StreamRow row =
        pipeline.streams() == null
            ? null
            : new StreamTable(clickhouse, pipeline.name()).read().get(table);
    return row == null || !row.stream().active() ? null : row.stream().decoder();
  }

  void decode(Page page, Consumer<Element> out) {
    Decoder decoder = page.decoder();
    String table = decoder.table().name();
    RowsBuilder rows = new RowsBuilder(decoder.table());
    RowsBuilder letters = new RowsBuilder(DeadLetters.TABLE);
    for (LetterTable.Stored stored : page.letters()) {
      try {
        decoder.decode(Letters.toRecord(stored.letter()), rows);
      } catch (BadValue e) {
        DeadLetters.write(letters, 0, pipeline.name(), table, e.reason(), stored.letter());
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
