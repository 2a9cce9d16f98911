package io.millrace.connectors.postgres.stream;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.millrace.connectors.postgres.catalog.Postgres;
import io.millrace.connectors.postgres.feed.Plan;
import io.millrace.connectors.postgres.feed.TableReader;
import io.millrace.connectors.postgres.wire.BigEndian;
import io.millrace.connectors.postgres.wire.Tuple;
import io.millrace.connectors.row.Rows;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads pgoutput's messages, keeps count of the position, and passes on what they mean. */
final class PgOutput {
  private final String pipeline;
  private final String messagePrefix;
  private final Plans plans;
  private final TableReader reader;
  private final StreamEvent.Receiver receiver;
  private final Map<Integer, Relation> relations = new HashMap<>();
  private final Map<Integer, Optional<TableChanges>> tables = new HashMap<>();
  private final List<TableChanges> touched = new ArrayList<>();
  private final List<Integer> transactionIds = new ArrayList<>();
  private final Tuple old = new Tuple();
  private final Tuple row = new Tuple();

  private WalPosition passedOn;
  private long lsn;
  private long transaction;
  private long changes;
  private long seenBefore;
  private int transactionId;
  private boolean inTransaction;
  private boolean asked;

  PgOutput(
      String pipeline,
      WalPosition start,
      Plans plans,
      TableReader reader,
      StreamEvent.Receiver receiver) {
    this.messagePrefix = pipeline + " ";
    this.pipeline = pipeline;
    this.plans = plans;
    this.reader = reader;
    this.receiver = receiver;
    passedOn = start;
    lsn = start.lsn();
    // The part of a transaction that was received before a restore may have held a request.
    asked = start.transaction() != 0;
  }

  /** The server has sent every transaction that committed before this position. */
  void idleAt(long position) {
    if (!inTransaction) {
      lsn = Math.max(lsn, position);
    }
  }

  void accept(byte[] message, int at) throws IOException, SQLException, InterruptedException {
    byte type = message[at];
    switch (type) {
      case 'B' -> begin(BigEndian.getLong(message, at + 1), BigEndian.getInt(message, at + 17));
      case 'C' -> commit(BigEndian.getLong(message, at + 10));
      case 'R' -> announce(Relation.read(message, at + 1));
      case 'I', 'U', 'D', 'T', 'M' -> {
        // A message outside a transaction is another program's.
        if (inTransaction) {
          if (changes >= seenBefore) {
            change(type, message, at + 1);
          }
          changes++;
        }
      }
      case 'O', 'Y' -> {} // The origin of a transaction, and the name of a type.
      default -> throw new IllegalStateException("pgoutput sent a message of type " + (char) type);
    }
  }

  private void begin(long commitPosition, int id) {
    seenBefore = commitPosition == passedOn.transaction() ? passedOn.changes() : 0;
    transaction = commitPosition;
    changes = 0;
    transactionId = id;
    transactionIds.add(id);
    inTransaction = true;
  }

  private void commit(long end) throws IOException, SQLException, InterruptedException {
    if (asked) {
      // Before the position passes the request, or a mark could answer it too early.
      compareCatalog();
    }
    inTransaction = false;
    lsn = end;
    if (asked) {
      asked = false;
      flush();
      receiver.accept(new StreamEvent.Asked());
    }
  }

  private void announce(Relation relation) throws IOException, SQLException, InterruptedException {
    Plan plan = plans.byOid(relation.oid());
    relations.put(relation.oid(), relation);
    if (plan != null) {
      flush();
      tables.remove(relation.oid());
      if (!plans.comparedAfter(transactionId)) {
        reader.awaitVisible(List.of(transactionId));
        if (plans.compare(plan.source().name())) {
          replan();
        }
      }
    }
  }

  private void change(byte type, byte[] message, int at)
      throws IOException, SQLException, InterruptedException {
    if (type == 'T') {
      truncate(message, at);
    } else if (type == 'M') {
      logicalMessage(message, at);
    } else {
      TableChanges table = table(BigEndian.getInt(message, at));
      if (table != null) {
        rowChange(table, type, message, at + 4);
      }
    }
  }

  private void rowChange(TableChanges table, byte type, byte[] message, int at) {
    if (table.touch()) {
      touched.add(table);
    }
    if (message[at] == 'N') {
      row.readChange(message, at + 1);
      if (type == 'I') {
        table.insert(row);
      } else {
        table.update(null, row);
      }
      return;
    }
    int end = old.readChange(message, at + 1);
    if (type == 'D') {
      table.delete(old);
    } else {
      row.readChange(message, end + 1);
      table.update(old, row);
    }
  }

  private @Nullable TableChanges table(int oid)
      throws IOException, SQLException, InterruptedException {
    Optional<TableChanges> table = tables.get(oid);
    if (table == null) {
      Plan plan = current(oid);
      Relation relation = requireNonNull(relations.get(oid));
      if (plan != null && !relation.holdsKeyOf(plan.source())) {
        load(names(plan));
        plan = null;
      }
      table =
          Optional.ofNullable(plan).map(fitting -> new TableChanges(pipeline, fitting, relation));
      tables.put(oid, table);
    }
    return table.orElse(null);
  }

  /** The feeds of a table that take changes now, if there are any. */
  private @Nullable Plan current(int oid) {
    Plan all = plans.byOid(oid);
    Plan plan = all == null ? null : all.only(each -> !plans.isStale(each));
    return plan == null || plan.projections().isEmpty() ? null : plan;
  }

  private static List<String> names(Plan plan) {
    return plan.projections().stream().map(each -> each.table().name()).toList();
  }

  private void truncate(byte[] message, int at)
      throws IOException, SQLException, InterruptedException {
    for (int i = 0; i < BigEndian.getInt(message, at); i++) {
      Plan plan = current(BigEndian.getInt(message, at + 5 + 4 * i));
      if (plan != null) {
        load(names(plan));
      }
    }
  }

  private void logicalMessage(byte[] message, int at)
      throws IOException, SQLException, InterruptedException {
    int prefixEnd = BigEndian.endOfString(message, at + 9);
    if (!new String(message, at + 9, prefixEnd - at - 9, UTF_8).equals(Postgres.MESSAGE_PREFIX)) {
      return;
    }
    String text =
        new String(message, prefixEnd + 5, BigEndian.getInt(message, prefixEnd + 1), UTF_8);
    if (!text.startsWith(messagePrefix)) {
      return;
    }
    String request = text.substring(messagePrefix.length());
    if (request.equals(Requests.WAIT)) {
      asked = true;
    } else if (request.startsWith(Requests.RESYNC)) {
      load(List.of(request.substring(Requests.RESYNC.length())));
    } else if (request.startsWith(Repair.WORD)) {
      repair(Repair.parse(request));
    } else if (plans.awaits(request)) {
      flush();
      tables.clear();
      receiver.accept(plans.beginLoads());
    }
  }

  private void repair(Repair repair) throws IOException, SQLException, InterruptedException {
    Plan plan = current(repair.oid());
    if (plan != null && repair.fits(plan.source())) {
      flush();
      reader.awaitVisible(transactionIds);
      readAgain(repair.oid(), repair.values());
    }
  }

  /** Loads these tables again. */
  void load(Collection<String> names) throws IOException, SQLException, InterruptedException {
    flush();
    plans.makeStale(names);
    plans.compareAll();
    replan();
  }

  /** Looks for the changes of which the WAL says nothing. */
  void compareCatalog() throws IOException, SQLException, InterruptedException {
    flush();
    if (plans.compareAll()) {
      replan();
    }
  }

  private void replan() throws IOException, SQLException, InterruptedException {
    tables.clear();
    plans.announce(receiver);
  }

  /** Passes on the changes so far, with the position after them. */
  void flush() throws IOException, SQLException, InterruptedException {
    List<Rows> rows = new ArrayList<>();
    Map<TableChanges, List<byte[]>> toRead = new LinkedHashMap<>();
    for (TableChanges table : touched) {
      List<byte[]> keys = table.drainTo(rows);
      if (!keys.isEmpty()) {
        toRead.put(table, keys);
      }
    }
    touched.clear();
    if (!toRead.isEmpty()) {
      // These go out under the old position: a restore from there reads the keys again.
      receiver.accept(new StreamEvent.Changes(List.copyOf(rows), passedOn));
      rows.clear();
      readAgain(toRead);
    }
    transactionIds.clear();
    if (inTransaction) {
      transactionIds.add(transactionId);
    }
    passedOn = position();
    receiver.accept(new StreamEvent.Changes(rows, passedOn));
  }

  private WalPosition position() {
    if (inTransaction) {
      return new WalPosition(lsn, transaction, Math.max(changes, seenBefore));
    }
    // After a restore, the transaction that was under way may be yet to come.
    return lsn <= passedOn.transaction()
        ? new WalPosition(lsn, passedOn.transaction(), passedOn.changes())
        : new WalPosition(lsn, 0, 0);
  }

  private void readAgain(Map<TableChanges, List<byte[]>> toRead)
      throws IOException, SQLException, InterruptedException {
    reader.awaitVisible(transactionIds);
    for (Map.Entry<TableChanges, List<byte[]>> keys : toRead.entrySet()) {
      readAgain(keys.getKey().plan().source().oid(), keys.getValue());
    }
  }

  private void readAgain(int oid, List<byte[]> keys)
      throws IOException, SQLException, InterruptedException {
    for (Plan plan = current(oid); plan != null && !readAgain(plan, keys); plan = current(oid)) {
      plans.compareAll();
      replan();
    }
    noteReads(Set.of());
  }

  /**
   * Tells how far ahead of the stream the tables may have been read, and which loads have ended.
   */
  void noteReads(Set<Long> endedLoads) throws IOException, SQLException, InterruptedException {
    receiver.accept(new StreamEvent.ReadAhead(reader.endOfWal(), endedLoads));
  }

  /** Returns false, with nothing read, if the table is no longer as the plan has it. */
  private boolean readAgain(Plan plan, List<byte[]> keys)
      throws IOException, SQLException, InterruptedException {
    boolean unchanged = plan.source().equals(reader.begin(plan.source().name()));
    if (unchanged) {
      reader.readByKey(
          plan, keys, rows -> receiver.accept(new StreamEvent.Changes(List.of(rows), passedOn)));
    }
    reader.end();
    return unchanged;
  }
}
