package io.millrace.job.state;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.connectors.row.type.Bytes;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SpoolTest {
  @TempDir Path folder;

  @Test
  void blocksPastTheFirstMappingAreReadBackAndNoFileShows() throws IOException {
    try (Spool spool = new Spool(folder)) {
      List<Long> numbers = LongStream.range(0, 5_000).boxed().toList();
      Bytes bytes = new Bytes(0);
      numbers.forEach(bytes::putLong);

      List<Long> addresses =
          numbers.stream()
              .map(number -> spool.write(bytes.array(), (int) (8 * number), 8))
              .map(block -> (long) block * Spool.BLOCK)
              .toList();

      assertThat(addresses.stream().map(spool::getLong)).isEqualTo(numbers);
      assertThat(folder).isEmptyDirectory();
    }
  }

  @Test
  void itClosesCleanlyAfterAnInterruptedWrite() throws IOException {
    Spool spool = new Spool(folder);

    Thread.currentThread().interrupt();
    try {
      assertThatThrownBy(() -> spool.write(new byte[1], 0, 1))
          .hasMessageContaining(folder.toString());
    } finally {
      Thread.interrupted();
    }

    assertThatCode(spool::close).doesNotThrowAnyException();
  }
}
