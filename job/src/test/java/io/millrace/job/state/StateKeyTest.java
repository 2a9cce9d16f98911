package io.millrace.job.state;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.connectors.row.Element;
import java.io.IOException;
import java.util.HexFormat;
import java.util.Map;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.LongRange;
import org.apache.flink.util.InstantiationUtil;
import org.junit.jupiter.api.Test;

class StateKeyTest {
  private static final StateKey.Serializer KEYS = new StateKey.Serializer();

  @Property(seed = "3", tries = 200)
  void aKeySurvivesItsBytesWithTheHashThatRoutedIt(
      @ForAll @LongRange(min = 0) long table, @ForAll long page) throws IOException {
    StateKey key = new StateKey(table, page);
    StateKey read =
        InstantiationUtil.deserializeFromByteArray(
            KEYS, InstantiationUtil.serializeToByteArray(KEYS, key));
    assertThat(read).isEqualTo(key);
    assertThat(read.hashCode()).isEqualTo(StateKey.hash(table, page));
  }

  /** Savepoints hold these bytes, in the key groups that these hashes pick. */
  @Test
  void theBytesAndTheHashOfAKeyNeverChange() throws IOException {
    StateKey page = new StateKey(7, 9);
    byte[] text = {1, 2, 3, 4, 5, 6, 7, 8, (byte) 200};

    assertThat(HexFormat.of().formatHex(InstantiationUtil.serializeToByteArray(KEYS, page)))
        .isEqualTo("0000000000000007" + "0000000000000009");
    assertThat(page.hashCode()).isEqualTo(-1422199179);
    assertThat(Keys.groupHash(7, text, 0, text.length)).isEqualTo(-1556722833);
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
