package io.millrace.job.verify;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.StringJoiner;

/**
 * A subject's checksum, in arithmetic that both servers do alike and fast.
 *
 * <p>A row's <i>mix</i> is a weighted sum of its fields' remainders, and its share of its bucket's
 * checksum is the product of two remainders of the mix. That is not linear, so values that change
 * places between rows do not cancel.
 */
final class Checksum {
  private static final long PRIME = 2_147_483_629L;
  private static final long OTHER_PRIME = 2_147_483_587L;
  private static final int BUCKETS = 16_384;

  /** Neighbouring ids share a bucket, so that new rows disturb few. */
  private static final int NEIGHBOURS = 256;

  private final Subject subject;
  private final List<Summand> summands;

  private Checksum(Subject subject, List<Summand> summands) {
    this.subject = subject;
    this.summands = summands;
  }

  /** Empty if the servers cannot work out the subject's rows alone. */
  static Optional<Checksum> of(Subject subject, Digest digest) {
    List<Summand> summands =
        subject.fields().stream().flatMap(field -> Summand.of(field, digest).stream()).toList();
    return subject.filter() == null && summands.size() == subject.fields().size()
        ? Optional.of(new Checksum(subject, summands))
        : Optional.empty();
  }

  Summand bucket() {
    Summand key = weighted(subject.key().size());
    return new Summand(
        "((%s) / %s %% %s)".formatted(key.source(), NEIGHBOURS, BUCKETS),
        "(intDiv(%s, %s) %% %s)".formatted(key.copy(), NEIGHBOURS, BUCKETS));
  }

  Summand mix() {
    return weighted(summands.size());
  }

  static String share(String mix) {
    return "(%1$s %% %2$s) * (%1$s %% %3$s)".formatted(mix, PRIME, OTHER_PRIME);
  }

  /** The condition for a row to be within its retention. */
  Summand retained(Instant now) {
    return subject
        .horizon(now)
        .map(horizon -> {
          Summand time = summands.get(horizon.field());
          boolean isDate = subject.fields().get(horizon.field()).type().name().contains("Date32");
          long seconds = horizon.time().getEpochSecond();
          String since = " >= " + (isDate ? seconds / 86_400 : seconds * 1_000_000);
          return new Summand(time.source() + since, time.copy() + since);
        })
        .orElse(new Summand("true", "true"));
  }

  /** The first weight is 1. The others are as large as they can be without an overflow. */
  private Summand weighted(int count) {
    Random weights = new Random(count);
    int limit = Integer.MAX_VALUE / count / 2;
    StringJoiner source = new StringJoiner(" + ");
    StringJoiner copy = new StringJoiner(" + ");
    for (int i = 0; i < count; i++) {
      int weight = i == 0 ? 1 : limit + weights.nextInt(limit);
      Summand each = summands.get(i);
      source.add(
          "coalesce(%1$s %% %2$s, %2$s) * %3$s::int8".formatted(each.source(), PRIME, weight));
      copy.add("ifNull(toInt64(%1$s) %% %2$s, %2$s) * %3$s".formatted(each.copy(), PRIME, weight));
    }
    return new Summand(source.toString(), copy.toString());
  }
}
