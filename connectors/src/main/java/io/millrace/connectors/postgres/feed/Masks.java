package io.millrace.connectors.postgres.feed;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.HashFunction;
import com.google.common.hash.Hashing;
import io.millrace.connectors.postgres.catalog.SourceColumn;
import io.millrace.connectors.postgres.type.Decoder;
import io.millrace.connectors.postgres.type.PostgresType;
import io.millrace.connectors.row.Column;
import io.millrace.connectors.row.Secret;
import io.millrace.connectors.row.type.Bytes;
import io.millrace.connectors.row.type.ColumnType;
import io.millrace.connectors.row.type.ColumnTypes;
import java.io.Serializable;
import java.util.Map;

/**
 * The source columns whose values must not leave the source's reader.
 *
 * @param key that of the hashes
 */
public record Masks(Map<String, Kind> columns, Secret key) implements Serializable {
  public static final Masks NONE = new Masks(Map.of(), Secret.EMPTY);

  /** What takes a value's place. */
  public enum Kind {
    /** NULL. The column is never read. */
    NULL,
    /**
     * The HMAC-SHA256 of PostgreSQL's text of the value (of a bytea, its bytes), in hexadecimal.
     * NULL stays NULL.
     */
    HASH
  }

  /** The output for a masked column. */
  Output output(SourceColumn column) {
    if (columns.get(column.name()) == Kind.NULL) {
      String nearest = PostgresType.of(column).nearest();
      String type =
          nearest.matches("(Nullable|Array)\\(.*") ? nearest : "Nullable(" + nearest + ")";
      return new Output(
          new Column(column.name(), type), null, null, null, "null of " + column.number());
    }
    HashFunction hmac = Hashing.hmacSha256(key.reveal().getBytes(UTF_8));
    ColumnType string = ColumnTypes.parse("String");
    PostgresType text = PostgresType.of(column, column.notNull() ? "String" : "Nullable(String)");
    Decoder hashing =
        (bytes, at, length, to, out) -> {
          Bytes plain = new Bytes(length + 8);
          text.decoder().decode(bytes, at, length, string, plain);
          int from = Bytes.skipVarint(plain.array(), 0);
          to.write(out, hmac.hashBytes(plain.array(), from, plain.size() - from).toString());
        };
    // Another key gives other hashes, and so calls for a load.
    String rule = "hash " + hmac.hashInt(0).asInt();
    return new Output(
        new Column(column.name(), text.nearest()),
        new Input(column, new PostgresType(text.nearest(), hashing, text.form())),
        null,
        null,
        rule);
  }
}
