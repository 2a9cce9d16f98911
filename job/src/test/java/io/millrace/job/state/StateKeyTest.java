package io.millrace.job.state;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.connectors.row.Element;
import java.io.IOException;
import java.util.HexFormat;
import java.util.Map;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.apache.flink.util.InstantiationUtil;
import org.junit.jupiter.api.Test;

class StateKeyTest {
  private static final StateKey.Serializer KEYS = new StateKey.Serializer();

  @Property(seed = "3", tries = 200)
  void aKeySurvivesItsBytesWithTheHashThatRoutedIt(
      @ForAll long table, @ForAll long page, @ForAll @Size(min = 2, max = 40) byte[] bytes)
      throws IOException {
    Map<StateKey, Integer> hashes =
        Map.of(
            StateKey.ofPage(table, page),
            StateKey.hash(table, page),
            StateKey.ofBytes(table, bytes, 1, bytes.length),
            StateKey.hash(table, bytes, 1, bytes.length));

    for (var key : hashes.entrySet()) {
      StateKey read =
          InstantiationUtil.deserializeFromByteArray(
              KEYS, InstantiationUtil.serializeToByteArray(KEYS, key.getKey()));
      assertThat(read).isEqualTo(key.getKey());
      assertThat(read.hashCode()).isEqualTo(key.getValue());
    }
  }

  /** Savepoints hold these bytes, in the key groups that these hashes pick. */
  @Test
  void theBytesAndTheHashOfAKeyNeverChange() throws IOException {
    StateKey page = StateKey.ofPage(7, 9);
    StateKey text = StateKey.ofBytes(7, new byte[] {1, 2, 3, 4, 5, 6, 7, 8, (byte) 200}, 0, 9);

    assertThat(HexFormat.of().formatHex(InstantiationUtil.serializeToByteArray(KEYS, page)))
        .isEqualTo("0000000000000007" + "00000000" + "0000000000000009");
    assertThat(HexFormat.of().formatHex(InstantiationUtil.serializeToByteArray(KEYS, text)))
        .isEqualTo("0000000000000007" + "00000009" + "0102030405060708c8");
    assertThat(page.hashCode()).isEqualTo(-1422199179);
    assertThat(text.hashCode()).isEqualTo(-1556722833);
  }

  @Property(seed = "4", tries = 30)
  void anAddressSurvivesTheNetwork(@ForAll @IntRange(min = 1, max = 720) int parallelism)
      throws IOException {
    Addressed sent =
        new Subtasks(parallelism, 720)
            .address(parallelism - 1, new Element.Mark("t", Map.of("postgres", 5L)));
    Addressed.Serializer serializer = new Addressed.Serializer();

    assertThat(
            InstantiationUtil.deserializeFromByteArray(
                serializer, InstantiationUtil.serializeToByteArray(serializer, sent)))
        .isEqualTo(sent);
  }
}
