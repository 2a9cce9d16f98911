package io.millrace.job.verify;

import java.util.zip.CRC32;

/** A 32-bit hash of bytes that both servers have. */
enum Digest {
  /** Several times cheaper, and in PostgreSQL since 18. */
  CRC32("crc32(%s)", "CRC32(%s)"),
  MD5(
      "('x' || left(md5(%s), 8))::bit(32)::int8",
      "reinterpretAsUInt32(reverse(substring(MD5(%s), 1, 4)))");

  private static final int FIRST_WITH_CRC32 = 18;

  private final String inSource;
  private final String inCopy;

  Digest(String inSource, String inCopy) {
    this.inSource = inSource;
    this.inCopy = inCopy;
  }

  static Digest of(int postgresVersion) {
    return postgresVersion >= FIRST_WITH_CRC32 ? CRC32 : MD5;
  }

  Summand ofBytes(String source, String copy) {
    return new Summand(inSource.formatted(source), inCopy.formatted(copy));
  }

  Summand ofText(String source, String copy) {
    return new Summand(ofText(source), ofCopy(copy));
  }

  String ofCopy(String copy) {
    return inCopy.formatted(copy);
  }

  String ofText(String source) {
    return inSource.formatted("textsend(" + source + ")");
  }
}
