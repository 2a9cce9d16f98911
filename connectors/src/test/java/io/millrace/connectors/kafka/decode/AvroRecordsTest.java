package io.millrace.connectors.kafka.decode;

import static io.millrace.connectors.kafka.decode.Decoding.column;
import static io.millrace.connectors.kafka.decode.Decoding.feed;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.millrace.connectors.kafka.feed.Format;
import io.millrace.connectors.kafka.server.KafkaServer;
import io.millrace.connectors.row.ColumnSetting;
import io.millrace.connectors.row.Mode;
import io.millrace.connectors.row.Refusal;
import io.millrace.connectors.row.Secret;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.io.EncoderFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class AvroRecordsTest {
  private static final String USER =
      """
      {"type": "record", "name": "User", "fields": [{"name": "id", "type": "long"}]}\
      """;
  private static final String EVENT =
      """
      {"type": "record", "name": "Event", "fields": [
        {"name": "user", "type": %s},
        {"name": "note", "type": ["null", "string"]},
        {"name": "at", "type": {"type": "long", "logicalType": "timestamp-micros"}},
        {"name": "price", "type": {"type": "bytes", "logicalType": "decimal", "precision": 9, "scale": 2}},
        {"name": "kind", "type": {"type": "enum", "name": "Kind", "symbols": ["A", "B"]}},
        {"name": "tags", "type": {"type": "map", "values": {"type": "array", "items": "double"}}},
        {"name": "ok", "type": "boolean"}]}\
      """;
  private static final String DATUM =
      """
      {"user": {"id": 9007199254740993}, "note": {"string": "é"}, "at": 1672743557000001, "price": "\\u0007\\u00cf",
       "kind": "B", "tags": {"x": [1.5], "y": []}, "ok": true}\
      """;
  private static final String ROW =
      "{at=2023-01-03T10:59:17.000001Z, id=9007199254740993, kind=B, note=é, ok=true, price=19.99, tags={x=[1.5], y=[]}}";

  private final AtomicInteger failuresLeft = new AtomicInteger();
  private final AtomicInteger requests = new AtomicInteger();
  private volatile boolean registered;
  private HttpServer registry;

  @BeforeEach
  void startRegistry() throws IOException {
    registry = HttpServer.create(new InetSocketAddress(InetAddress.getByName("127.0.0.1"), 0), 0);
    registry.createContext("/", this::answer);
    registry.start();
  }

  @AfterEach
  void stopRegistry() {
    registry.stop(0);
  }

  private void answer(HttpExchange exchange) throws IOException {
    requests.incrementAndGet();
    Map<String, Object> body =
        switch (exchange.getRequestURI().getPath()) {
          case "/schemas/ids/1", "/subjects/a user/versions/3" -> Map.of("schema", USER);
          case "/schemas/ids/300" ->
              Map.of(
                  "schema",
                  EVENT.formatted("\"User\""),
                  "references",
                  List.of(Map.of("subject", "a user", "version", 3)));
          default -> registered ? Map.of("schema", USER) : Map.of("error_code", 40_403);
        };
    int status = body.containsKey("schema") ? 200 : 404;
    if (!"Basic bWU6b3Blbg==".equals(exchange.getRequestHeaders().getFirst("Authorization"))) {
      status = 401;
    }
    byte[] json = new ObjectMapper().writeValueAsBytes(body);
    exchange.sendResponseHeaders(failuresLeft.getAndDecrement() > 0 ? 503 : status, json.length);
    exchange.getResponseBody().write(json);
    exchange.close();
  }

  private Decoding decoding(String password) {
    return new Decoding(
        new KafkaServer(
            "unused:1",
            Map.of(),
            new KafkaServer.Registry(
                "http://127.0.0.1:" + registry.getAddress().getPort() + "/",
                "me",
                Secret.literal(password))),
        feed(
            Format.AVRO,
            null,
            List.of("id"),
            Mode.UPSERT,
            null,
            ColumnSetting.renamed("id", "Int64", "user.id"),
            column("note", "Nullable(String)"),
            column("at", "DateTime64(6)"),
            column("price", "Decimal(9, 2)"),
            column("kind", "String"),
            column("tags", "Map(String, Array(Float64))"),
            column("ok", "Bool")));
  }

  private static byte[] framed(int id, String schemaText, String json) throws IOException {
    Schema schema = new Schema.Parser().parse(schemaText);
    Object datum =
        new GenericDatumReader<>(schema).read(null, DecoderFactory.get().jsonDecoder(schema, json));
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    out.write(ByteBuffer.allocate(5).put((byte) 0).putInt(id).array());
    new GenericDatumWriter<>(schema)
        .write(datum, EncoderFactory.get().directBinaryEncoder(out, null));
    return out.toByteArray();
  }

  private static byte[] event() throws IOException {
    return framed(300, EVENT.formatted(USER), DATUM);
  }

  @Test
  void valuesAndKeysAreReadWithTheirWritersSchemasEachFetchedOnce() throws IOException {
    Decoding decoding = decoding("open");

    for (int round = 0; round < 2; round++) {
      assertThat(decoding.ofBytes(null, event())).isEqualTo(ROW);
      assertThat(decoding.ofBytes(framed(1, USER, "{\"id\": 5}"), null)).isEqualTo("delete {id=5}");
    }
    assertThat(requests).hasValue(3);
  }

  @Test
  void aShortOutageIsRetriedAndALongOneIsNoDeadLetter() throws IOException {
    failuresLeft.set(2);
    assertThat(decoding("open").ofBytes(null, event())).isEqualTo(ROW);

    failuresLeft.set(100);
    assertThatThrownBy(() -> decoding("open").ofBytes(null, event()))
        .isInstanceOf(UncheckedIOException.class)
        .hasMessageContaining("HTTP 503");
  }

  @Test
  void anUnknownIdIsNotLookedUpForEachRecordAndIsFoundOnceItIsRegistered() throws Exception {
    Decoding decoding = decoding("open");
    byte[] record = framed(2, USER, "{\"id\": 5}");
    String unknown = "dead: the schema registry has no schema 2";

    for (int i = 0; i < 100; i++) {
      assertThat(decoding.ofBytes(null, record)).isEqualTo(unknown);
    }
    assertThat(requests.get()).isLessThan(100);

    registered = true;
    for (int i = 0; i < 1000 && decoding.ofBytes(null, record).equals(unknown); i++) {
      Thread.sleep(50);
    }
    assertThat(decoding.ofBytes(null, record)).isNotEqualTo(unknown);
  }

  @Test
  void aWrongPasswordIsRefusedAndNotShown() {
    assertThatThrownBy(() -> decoding("sesame").ofBytes(null, event()))
        .isInstanceOf(Refusal.class)
        .hasMessageContaining("credentials")
        .hasMessageNotContaining("sesame");
  }

  @Test
  void aDamagedRecordIsADeadLetter() throws IOException {
    Decoding decoding = decoding("open");
    byte[] event = event();

    assertThat(decoding.of("{}")).startsWith("dead: not Avro");
    assertThat(decoding.ofBytes(null, framed(2, USER, "{\"id\": 5}")))
        .isEqualTo("dead: the schema registry has no schema 2");
    assertThat(decoding.ofBytes(null, Arrays.copyOf(event, event.length + 1)))
        .contains("left over");
    for (int length = 0; length < event.length; length++) {
      assertThat(decoding.ofBytes(null, Arrays.copyOf(event, length))).startsWith("dead");
    }
    Random random = new Random(41);
    for (int round = 0; round < 20_000; round++) {
      byte[] damaged = event.clone();
      for (int at = 5 + random.nextInt(event.length - 5), end = at + 1 + random.nextInt(6);
          at < Math.min(end, event.length);
          at++) {
        damaged[at] = (byte) random.nextInt();
      }
      assertThat(decoding.ofBytes(null, damaged)).matches("(?s)\\{at=.*|dead: .*");
    }
  }
}
