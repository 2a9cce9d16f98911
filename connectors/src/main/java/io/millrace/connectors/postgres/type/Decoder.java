package io.millrace.connectors.postgres.type;

import io.millrace.connectors.row.type.Bytes;
import io.millrace.connectors.row.type.ColumnType;

/** Reads a value in PostgreSQL's binary form, and offers it to a ClickHouse type. */
public interface Decoder {
  void decode(byte[] bytes, int at, int length, ColumnType to, Bytes out);
}
