package io.millrace.connectors.postgres.load;

import static java.util.Objects.requireNonNull;

import io.millrace.connectors.postgres.catalog.Postgres;
import io.millrace.connectors.row.Refusal;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * The enumerator's record of loads: what is left to cut, and which chunks are out.
 *
 * <p>It is never rolled back by a task's failover, so it takes only facts that are in a completed
 * checkpoint, and takes each any number of times.
 */
public final class LoadBook {
  /** About 16 MB, which is read again after a failover. */
  private static final long CHUNK_BLOCKS = 2048;

  private static final int FORMAT = 1;

  private final Map<Long, Entry> entries = new TreeMap<>();
  private final Map<String, String> sourcesOfChunksOut = new HashMap<>();
  private final Map<Long, Load> loads = new TreeMap<>();

  /** How far a load has been cut. It has no step until its table is measured. */
  private static final class Entry {
    long next;
    long end;
    long step;
    boolean spoiled;

    boolean isCut() {
      return spoiled || (step > 0 && next >= end);
    }
  }

  /** Takes the whole list of loads under way. Any other has ended, or was superseded. */
  public void replaceLoads(List<Load> current) {
    loads.clear();
    current.forEach(load -> loads.put(load.floor(), load));
    entries.keySet().retainAll(loads.keySet());
    loads.keySet().forEach(floor -> entries.computeIfAbsent(floor, unused -> new Entry()));
  }

  private Entry entry(Load load) {
    return requireNonNull(entries.get(load.floor()));
  }

  public List<Load> unmeasured() {
    return loads.values().stream().filter(load -> entry(load).step == 0).toList();
  }

  /** Starts a load, with the size that its table had once every earlier writer had ended. */
  public void measured(long floor, Postgres.Blocks blocks) {
    Entry entry = entries.get(floor);
    if (entry != null && entry.step == 0) {
      // Even an empty table gets a chunk, whose transaction proves that it was not rewritten.
      entry.end = Math.max(1, blocks.most());
      entry.step = Math.max(1, CHUNK_BLOCKS * entry.end / Math.max(1, blocks.total()));
    }
  }

  /** Cuts the next chunk, if any load is ready. Loads with lower floors go first. */
  public Optional<Chunk> cut() {
    for (Load load : loads.values()) {
      Entry entry = entry(load);
      if (entry.step > 0 && !entry.isCut() && !waits(load)) {
        long end = Math.min(entry.end, entry.next + entry.step);
        Chunk chunk = new Chunk(load.floor(), load.source(), load.feeds(), entry.next, end);
        entry.next = end;
        sourcesOfChunksOut.put(chunk.id(), load.source().toString());
        return Optional.of(chunk);
      }
    }
    return Optional.empty();
  }

  private boolean waits(Load load) {
    return !load.after().isEmpty()
        && loads.values().stream()
            .anyMatch(other ->
                !Collections.disjoint(other.feeds().keySet(), load.after()) && !hasEnded(other));
  }

  public void finished(String chunk) {
    sourcesOfChunksOut.remove(chunk);
  }

  /** A chunk found its table changed, so its load cannot end with a sweep. */
  public void spoiled(String chunk) {
    Entry entry = entries.get(Chunk.floorOf(chunk));
    if (entry != null) {
      entry.spoiled = true;
    }
    finished(chunk);
  }

  /** A superseded load's chunks count too: their rows must arrive before the sweep. */
  private boolean hasEnded(Load load) {
    String source = load.source().toString();
    return entry(load).isCut()
        && !entry(load).spoiled
        && sourcesOfChunksOut.entrySet().stream()
            .noneMatch(out ->
                out.getValue().equals(source) && Chunk.floorOf(out.getKey()) <= load.floor());
  }

  public Set<Long> endedFloors() {
    return floors(this::hasEnded);
  }

  public Set<Long> spoiledFloors() {
    return floors(load -> entry(load).spoiled);
  }

  private Set<Long> floors(Predicate<Load> wanted) {
    return loads.values().stream().filter(wanted).map(Load::floor).collect(Collectors.toSet());
  }

  /** For each load whose table has been measured, the share of its chunks that are finished. */
  public Map<Load, Double> progress() {
    Map<Long, Long> out =
        sourcesOfChunksOut.keySet().stream()
            .collect(Collectors.groupingBy(Chunk::floorOf, Collectors.counting()));
    Map<Load, Double> shares = new LinkedHashMap<>();
    for (Load load : loads.values()) {
      Entry entry = entry(load);
      if (entry.step > 0) {
        double cut = Math.ceil((double) entry.next / entry.step);
        shares.put(
            load,
            (cut - out.getOrDefault(load.floor(), 0L))
                / Math.ceil((double) entry.end / entry.step));
      }
    }
    return shares;
  }

  /** The loads themselves are the stream reader's state, and it sends them again. */
  public void write(DataOutput out) throws IOException {
    out.writeByte(FORMAT);
    out.writeInt(entries.size());
    for (Map.Entry<Long, Entry> each : entries.entrySet()) {
      Entry entry = each.getValue();
      out.writeLong(each.getKey());
      out.writeLong(entry.next);
      out.writeLong(entry.end);
      out.writeLong(entry.step);
      out.writeBoolean(entry.spoiled);
    }
    out.writeInt(sourcesOfChunksOut.size());
    for (Map.Entry<String, String> chunk : sourcesOfChunksOut.entrySet()) {
      out.writeUTF(chunk.getKey());
      out.writeUTF(chunk.getValue());
    }
  }

  public static LoadBook read(DataInput in) throws IOException {
    int format = in.readByte();
    if (format != FORMAT) {
      throw Refusal.newerState("load", format);
    }
    LoadBook book = new LoadBook();
    for (int left = in.readInt(); left > 0; left--) {
      Entry entry = new Entry();
      book.entries.put(in.readLong(), entry);
      entry.next = in.readLong();
      entry.end = in.readLong();
      entry.step = in.readLong();
      entry.spoiled = in.readBoolean();
    }
    for (int left = in.readInt(); left > 0; left--) {
      book.sourcesOfChunksOut.put(in.readUTF(), in.readUTF());
    }
    return book;
  }
}
