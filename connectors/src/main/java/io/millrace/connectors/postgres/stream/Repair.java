package io.millrace.connectors.postgres.stream;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Lists;
import io.millrace.connectors.postgres.catalog.Postgres;
import io.millrace.connectors.postgres.catalog.SourceTable;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;

/**
 * A request to read some rows again. Its keys are in binary, with their types, so that nothing in
 * it can fail once it is in the WAL.
 *
 * @param values those of each key, one key after the other
 */
record Repair(int oid, List<Integer> typeOids, List<byte[]> values) {
  static final String WORD = "repair ";

  private static final int KEYS_PER_MESSAGE = 1000;

  static void ask(Postgres postgres, String pipeline, SourceTable source, List<List<String>> keys)
      throws SQLException {
    for (List<List<String>> some : Lists.partition(keys, KEYS_PER_MESSAGE)) {
      ArrayNode json = JsonNodeFactory.instance.arrayNode();
      for (List<String> key : some) {
        ObjectNode columns = json.addObject();
        for (int i = 0; i < key.size(); i++) {
          columns.put(source.key().get(i), key.get(i));
        }
      }
      String records =
          postgres.encodeKeys(source, json.toString()).stream()
              .map(Base64.getEncoder()::encodeToString)
              .collect(joining(" "));
      postgres.emit(pipeline, WORD + source.oid() + " " + records);
    }
  }

  /** A record is a count, and then each value's type, length and bytes. */
  static Repair parse(String request) {
    String[] words = request.substring(WORD.length()).split(" ", -1);
    List<Integer> types = new ArrayList<>();
    List<byte[]> values = new ArrayList<>();
    for (int i = 1; i < words.length; i++) {
      ByteBuffer record = ByteBuffer.wrap(Base64.getDecoder().decode(words[i]));
      types.clear();
      for (int left = record.getInt(); left > 0; left--) {
        types.add(record.getInt());
        byte[] value = new byte[record.getInt()];
        record.get(value);
        values.add(value);
      }
    }
    return new Repair(Integer.parseInt(words[0]), types, values);
  }

  /** If the key has changed since the request, the table has been loaded again anyway. */
  boolean fits(SourceTable source) {
    return typeOids.equals(
        source.key().stream().map(name -> requireNonNull(source.column(name)).typeOid()).toList());
  }
}
