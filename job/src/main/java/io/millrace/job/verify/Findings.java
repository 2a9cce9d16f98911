package io.millrace.job.verify;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * What is known of one subject so far.
 *
 * <p>A suspect is confirmed when it is read alike three times, with a wait for the job before the
 * second and the third. The middle reading of the copy then lies between two of the source that
 * show the same write, and after a wait that covers that write.
 */
final class Findings {
  /** More suspects than this in one table are only counted. */
  static final int MOST_SUSPECTS = 100_000;

  private static final int READINGS_TO_CONFIRM = 3;
  private static final int EXAMPLES = 20;

  /** Shorter text first, which puts integers in order. */
  private static final Comparator<Suspect> BY_KEY =
      Comparator.comparing(
          (Suspect suspect) -> String.join(" ", suspect.key()),
          Comparator.comparingInt(String::length).thenComparing(Comparator.naturalOrder()));

  private record Sighting(Suspect suspect, int times) {}

  final Subject subject;
  private final List<Suspect> confirmed = new ArrayList<>();
  private Map<String, Sighting> open = new HashMap<>();
  private Map<String, Sighting> earlier = Map.of();
  private long rows;
  private long fetched;
  private long unchecked;
  private long beforeRepair;

  Findings(Subject subject) {
    this.subject = subject;
  }

  synchronized void count(long more) {
    rows += more;
  }

  synchronized void countFetched() {
    fetched++;
  }

  synchronized void add(Suspect suspect) {
    Sighting last = earlier.get(suspect.id());
    int times =
        last != null && last.suspect().evidence() == suspect.evidence() ? last.times() + 1 : 1;
    if (times == READINGS_TO_CONFIRM) {
      confirmed.add(suspect);
    } else if (open.size() < MOST_SUSPECTS) {
      open.put(suspect.id(), new Sighting(suspect, times));
    } else {
      unchecked++;
    }
  }

  synchronized boolean hasOpen() {
    return !open.isEmpty();
  }

  /** Gives the keys to read again. One that is not added again has turned out equal. */
  synchronized Scope beginRound() {
    earlier = open;
    open = new HashMap<>();
    return new Scope.Keys(subject, earlier.values().stream().map(Sighting::suspect).toList());
  }

  /** With no job to wait for, the first reading is all that there is. */
  synchronized void confirmOpen() {
    open.values().forEach(each -> confirmed.add(each.suspect()));
    open.clear();
  }

  synchronized List<Suspect> confirmed() {
    return List.copyOf(confirmed);
  }

  synchronized long differing() {
    return confirmed.size() + unchecked;
  }

  /** After a repair, the confirmed keys must be judged anew. */
  synchronized void reopen() {
    beforeRepair = confirmed.size();
    confirmed.forEach(each -> open.put(each.id(), new Sighting(each, 0)));
    confirmed.clear();
  }

  synchronized Verdict verdict(List<String> notes) {
    return new Verdict(
        subject.name(),
        differing() == 0,
        rows,
        fetched,
        confirmed.stream().collect(groupingBy(Suspect::kind, TreeMap::new, counting())),
        confirmed.stream()
            .sorted(BY_KEY)
            .limit(EXAMPLES)
            .map(each -> new Verdict.Example(each.key(), each.kind(), each.columns()))
            .toList(),
        Math.max(0, beforeRepair - confirmed.size()),
        open.size(),
        unchecked,
        Stream.concat(subject.notes().stream(), notes.stream()).toList());
  }
}
