package io.millrace.job.verify;

import io.millrace.connectors.row.Table;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * A key whose rows differed when they were read.
 *
 * @param id the key in RowBinary form and hexadecimal
 * @param key the key as text that PostgreSQL reads
 * @param versions those of its live rows in the copy
 * @param evidence changes if the key's row is written on either side
 */
record Suspect(
    String id,
    List<String> key,
    Verdict.Kind kind,
    List<String> columns,
    List<Long> versions,
    long evidence) {

  /** Judges all that was read of one key. */
  static Optional<Suspect> of(Subject subject, List<Reading> readings) {
    Optional<Reading> source =
        readings.stream().filter(each -> each.side() == Reading.Side.SOURCE).findFirst();
    List<Reading> copies =
        readings.stream().filter(each -> each.side() == Reading.Side.COPY).toList();
    List<String> columns =
        source.stream()
            .flatMap(row -> copies.stream().flatMap(copy -> differing(subject, row, copy).stream()))
            .distinct()
            .toList();
    if (source.isPresent() && copies.size() == 1 && columns.isEmpty()) {
      return Optional.empty();
    }
    Verdict.Kind present = copies.size() > 1 ? Verdict.Kind.DOUBLED : Verdict.Kind.DIFFERENT;
    Verdict.Kind expected = copies.isEmpty() ? Verdict.Kind.MISSING : present;
    return Optional.of(
        new Suspect(
            readings.get(0).id(),
            source.map(Reading::key).orElseGet(() -> keyOf(subject, copies.get(0).value())),
            source.isEmpty() ? Verdict.Kind.EXTRA : expected,
            columns,
            copies.stream().map(Reading::stamp).toList(),
            readings.stream().mapToLong(each -> Table.hash(each.value()) + each.stamp()).sum()));
  }

  private static List<String> differing(Subject subject, Reading source, Reading copy) {
    if (Arrays.equals(source.value(), copy.value())) {
      return List.of();
    }
    List<String> names = new ArrayList<>();
    int inSource = 0;
    int inCopy = 0;
    for (Field field : subject.fields()) {
      if (!field.same(source.value(), inSource, copy.value(), inCopy)) {
        names.add(field.name());
      }
      inSource = field.type().skip(source.value(), inSource);
      inCopy = field.type().skip(copy.value(), inCopy);
    }
    return List.copyOf(names);
  }

  private static List<String> keyOf(Subject subject, byte[] row) {
    return IntStream.range(0, subject.key().size())
        .mapToObj(i -> SourceValues.keyText(subject.key().get(i), row, subject.offset(row, i)))
        .toList();
  }
}
