package io.millrace.connectors.clickhouse.writer;

import com.clickhouse.data.ClickHouseCityHash;
import io.millrace.connectors.row.type.Bytes;
import net.jpountz.lz4.LZ4Compressor;
import net.jpountz.lz4.LZ4Factory;

/**
 * Writes ClickHouse's compressed frames: a checksum, the method, two sizes, and LZ4. Frames can be
 * joined end to end, so blocks from many writers make one insert with no further work.
 */
public final class Compressor {
  private static final int FRAME = 1 << 20;
  private static final int CHECKSUM = 16;
  private static final int HEADER = 9;
  private static final int LZ4 = 0x82;
  private static final int LARGEST_KEPT = 8 * FRAME;

  private final LZ4Compressor lz4 = LZ4Factory.fastestInstance().fastCompressor();
  private Bytes input = new Bytes(0);
  private Bytes output = new Bytes(0);

  /** Where to write what {@link #compress} will take. */
  Bytes input() {
    return input;
  }

  byte[] compress() {
    for (int from = 0; from < input.size(); from += FRAME) {
      frame(from, Math.min(FRAME, input.size() - from));
    }
    byte[] frames = output.toArray();
    if (input.size() > LARGEST_KEPT) {
      input = new Bytes(0);
      output = new Bytes(0);
    }
    input.truncate(0);
    output.truncate(0);
    return frames;
  }

  private void frame(int from, int length) {
    int start = output.extend(CHECKSUM + HEADER + lz4.maxCompressedLength(length));
    int header = start + CHECKSUM;
    byte[] frames = output.array();
    int size = HEADER + lz4.compress(input.array(), from, length, frames, header + HEADER);
    frames[header] = (byte) LZ4;
    Bytes.setInt(frames, header + 1, size);
    Bytes.setInt(frames, header + 5, length);
    long[] checksum = ClickHouseCityHash.cityHash128(frames, header, size);
    Bytes.setLong(frames, start, checksum[0]);
    Bytes.setLong(frames, start + 8, checksum[1]);
    output.truncate(header + size);
  }
}
