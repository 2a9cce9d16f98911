package io.millrace.job.verify;

import java.util.HexFormat;
import java.util.List;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.tuple.Tuple6;

/**
 * What one server said of one row or one bucket.
 *
 * @param id a bucket's number, or a row's key in RowBinary form and hexadecimal
 * @param value a bucket's checksum, or a row's fields in RowBinary form
 * @param stamp a bucket's count, or what any write of a row changes: its transaction or its version
 * @param key a source row's key, as PostgreSQL's text
 */
record Reading(int subject, Side side, String id, byte[] value, long stamp, List<String> key) {
  enum Side {
    SOURCE,
    COPY
  }

  /** For a row that is not to be compared. */
  static final Reading NONE = new Reading(-1, Side.SOURCE, "", new byte[0], 0, List.of());

  static final TypeInformation<Tuple6<Integer, Boolean, String, byte[], Long, List<String>>> TYPE =
      Types.TUPLE(
          Types.INT,
          Types.BOOLEAN,
          Types.STRING,
          Types.PRIMITIVE_ARRAY(Types.BYTE),
          Types.LONG,
          Types.LIST(Types.STRING));

  static Reading ofRow(Subject subject, Side side, byte[] row, long stamp, List<String> key) {
    String id = HexFormat.of().formatHex(row, 0, subject.offset(row, subject.key().size()));
    return new Reading(subject.number(), side, id, row, stamp, key);
  }

  static Reading of(Tuple6<Integer, Boolean, String, byte[], Long, List<String>> tuple) {
    return new Reading(
        tuple.f0, tuple.f1 ? Side.SOURCE : Side.COPY, tuple.f2, tuple.f3, tuple.f4, tuple.f5);
  }

  Tuple6<Integer, Boolean, String, byte[], Long, List<String>> toTuple() {
    return Tuple6.of(subject, side == Side.SOURCE, id, value, stamp, key);
  }
}
