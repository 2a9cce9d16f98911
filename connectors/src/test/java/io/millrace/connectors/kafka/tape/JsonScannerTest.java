package io.millrace.connectors.kafka.tape;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectWriter;
import io.millrace.connectors.row.type.BadValue;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import net.jqwik.api.Assume;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Holds the scanner against Jackson. */
class JsonScannerTest {
  private static final ObjectMapper JACKSON =
      new ObjectMapper()
          .enable(
              DeserializationFeature.FAIL_ON_TRAILING_TOKENS,
              DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS);
  private static final String REFUSED = "(refused)";
  private static final int[] LETTERS = "abcdefgh \"\\/\n\t\u0001\u007fé€😀".codePoints().toArray();

  private static String text(Random random) {
    int alphabet = random.nextBoolean() ? 8 : LETTERS.length;
    int[] letters =
        random
            .ints(random.nextInt(random.nextBoolean() ? 4 : 30), 0, alphabet)
            .map(i -> LETTERS[i])
            .toArray();
    return new String(letters, 0, letters.length);
  }

  private static @Nullable Object value(Random random, int depth) {
    return switch (random.nextInt(depth == 0 ? 7 : 10)) {
      case 0 -> null;
      case 1 -> random.nextBoolean();
      case 2 -> random.nextLong() >> random.nextInt(64);
      case 3 -> new BigDecimal(new BigInteger(random.nextInt(90), random), random.nextInt(40) - 10);
      case 4 -> random.nextGaussian();
      case 5, 6 -> text(random);
      case 7 -> Stream.generate(() -> value(random, depth - 1)).limit(random.nextInt(5)).toList();
      default -> object(random, depth);
    };
  }

  private static Map<String, Object> object(Random random, int depth) {
    Map<String, Object> members = new LinkedHashMap<>();
    for (int left = random.nextInt(8); left > 0; left--) {
      members.put(text(random), value(random, depth - 1));
    }
    return members;
  }

  private static byte[] write(@Nullable Object value, Random random) throws IOException {
    ObjectWriter writer =
        random.nextBoolean() ? JACKSON.writer() : JACKSON.writerWithDefaultPrettyPrinter();
    return (random.nextBoolean() ? writer : writer.with(JsonWriteFeature.ESCAPE_NON_ASCII))
        .writeValueAsString(value)
        .getBytes(UTF_8);
  }

  /** Makes equal numbers equal, and halves of surrogate pairs what the scanner makes them. */
  private static @Nullable Object plain(@Nullable Object value) {
    if (value instanceof Map<?, ?> map) {
      Map<Object, Object> members = new HashMap<>();
      map.forEach((name, member) -> members.put(plain(name), plain(member)));
      return members;
    } else if (value instanceof List<?> list) {
      return list.stream().map(JsonScannerTest::plain).toList();
    } else if (value instanceof String text) {
      return text.replaceAll("\\p{Cs}", "�");
    }
    return value instanceof Number ? new BigDecimal(value.toString()).stripTrailingZeros() : value;
  }

  private static @Nullable Object scanned(byte[] json) {
    Tape tape = new Tape();
    tape.reset(null, json);
    try {
      return plain(tape.toObject(new JsonScanner(tape, Tape.IN_VALUE).scan()));
    } catch (BadValue e) {
      return REFUSED;
    }
  }

  private static @Nullable Object parsedByJackson(byte[] json) {
    try {
      return plain(
          JACKSON.readValue(
              UTF_8.newDecoder().decode(ByteBuffer.wrap(json)).toString(), Object.class));
    } catch (CharacterCodingException | JacksonException | NumberFormatException e) {
      // Jackson refuses half of a pair in a name. The scanner replaces it there as in a value.
      Assume.that(!String.valueOf(e.getMessage()).contains("surrogate"));
      return REFUSED;
    }
  }

  @Property(seed = "51", tries = 3000)
  void readsWhatJacksonWrote(@ForAll long seed) throws IOException {
    Random random = new Random(seed);
    Object value = value(random, 3);

    assertThat(scanned(write(value, random))).isEqualTo(plain(value));
  }

  @Property(seed = "52", tries = 20_000)
  void agreesWithJacksonOnDamagedText(@ForAll long seed) throws IOException {
    Random random = new Random(seed);
    byte[] json = write(value(random, 2), random);
    int at = random.nextInt(json.length);
    switch (random.nextInt(4)) {
      case 0 -> json = Arrays.copyOf(json, at);
      case 1 -> json[at] = (byte) random.nextInt();
      default -> json[at] = (byte) "{}[],:\"\\ 0-+.eEu".charAt(random.nextInt(16));
    }

    assertThat(scanned(json)).as(new String(json, UTF_8)).isEqualTo(parsedByJackson(json));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        " ",
        "{,}",
        "[,1]",
        "[1,]",
        "{\"a\":1,}",
        "01",
        "-",
        "1.",
        ".5",
        "+1",
        "1e",
        "NaN",
        "tru",
        "'a'",
        "{} {}",
        "\"\\x\"",
        "\"\\u12\"",
        "\"\t\""
      })
  void refusesWhatIsAlmostJson(String text) {
    assertThat(scanned(text.getBytes(UTF_8))).isEqualTo(REFUSED);
  }

  @Property(seed = "53", tries = 2000)
  void aFieldFindsTheMemberOfItsNameAndNoOther(@ForAll long seed) throws IOException {
    Random random = new Random(seed);
    Map<String, Object> members = object(random, 2);
    Field root = new Field();
    Map<String, Field> sought = new HashMap<>();
    for (String name : members.keySet()) {
      for (String near :
          List.of(name, name + "a", "a" + name, name.replaceFirst("(?<=.{9})[a-h]", "z"))) {
        sought.put(near, root.member(near));
      }
    }
    Tape tape = new Tape();
    tape.reset(null, write(members, random));

    root.bind(tape, new JsonScanner(tape, Tape.IN_VALUE).scan());

    sought.forEach((name, field) ->
        assertThat(plain(tape.toObject(field.token())))
            .as(name)
            .isEqualTo(plain(members.get(name))));
  }
}
