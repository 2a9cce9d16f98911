package io.millrace.sandbox.bench.kafka;

import static it.unimi.dsi.fastutil.HashCommon.murmurHash3;

import io.millrace.sandbox.bench.method.RowHash;
import io.millrace.sandbox.gitlab.Checksum;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.UUID;
import java.util.stream.IntStream;

/**
 * Made-up clicks, each a function of its number. An even one has a new random key, and an odd one
 * repeats the key of any earlier click. After them comes a tail, with new keys.
 *
 * @param size how many there are before the tail
 */
record Clicks(int size) {
  /** Enough that some pass through every channel between four partitions and two subtasks. */
  static final int TAIL = 200;

  static final RowHash HASH =
      new RowHash(List.of("uuid", "user_id", "page", "count", "revision", "clicked_at"));

  private static final Instant FIRST_TIME = Instant.parse("2025-01-01T00:00:00Z");

  record Click(UUID uuid, long userId, String page, int count, int revision, Instant clickedAt) {
    String json() {
      return "{\"uuid\":\""
          + uuid
          + "\",\"user_id\":"
          + userId
          + ",\"page\":\""
          + page
          + "\",\"count\":"
          + count
          + ",\"revision\":"
          + revision
          + ",\"clicked_at\":\""
          + clickedAt
          + "\"}";
    }

    long hash() {
      return HASH.of(List.of(uuid, userId, page, count, revision, clickedAt));
    }
  }

  int sizeWithTail() {
    return size + TAIL;
  }

  static Instant timeOf(long number) {
    return FIRST_TIME.plusMillis(number);
  }

  /** Times rise with the number, so the tail is all that is this late. */
  Instant startOfTail() {
    return timeOf(size);
  }

  Click get(int number) {
    int key = key(number);
    return new Click(
        new UUID(random(key, 1), random(key, 2)),
        pick(number, 3, 10_000_000),
        "/products/" + pick(number, 4, 50_000),
        pick(number, 5, 1_000),
        revision(number),
        timeOf(number));
  }

  /** The checksum of the table that is right. */
  Checksum answer(Mode mode) {
    LongSummaryStatistics hashes =
        kept(mode).parallel().mapToLong(number -> get(number).hash()).summaryStatistics();
    return new Checksum(hashes.getCount(), Long.toString(hashes.getSum()));
  }

  private IntStream kept(Mode mode) {
    IntStream all = IntStream.range(0, sizeWithTail());
    return switch (mode) {
      case APPEND -> all;
      case DEDUP -> all.filter(number -> key(number) == number);
      case UPSERT -> highestRevisions();
    };
  }

  private IntStream highestRevisions() {
    int[] winners = new int[sizeWithTail()];
    Arrays.fill(winners, -1);
    for (int number = 0; number < winners.length; number++) {
      int key = key(number);
      if (winners[key] < 0 || revision(number) > revision(winners[key])) {
        winners[key] = number;
      }
    }
    return Arrays.stream(winners).filter(number -> number >= 0);
  }

  /** The number of the first click with the same key. */
  private int key(int number) {
    return number % 2 == 0 || number >= size ? number : 2 * pick(number, 6, number / 2 + 1);
  }

  /** In no order, and no two alike: an odd factor permutes the numbers below 2^31. */
  private static int revision(int number) {
    return (number * 0x2545F491) & Integer.MAX_VALUE;
  }

  private static int pick(int number, int salt, int bound) {
    return Math.floorMod(random(number, salt), bound);
  }

  private static long random(int number, int salt) {
    return murmurHash3(8L * number + salt);
  }
}
