package io.millrace.job.state;

import com.google.common.collect.ObjectArrays;
import io.millrace.connectors.row.type.Bytes;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.io.Closeable;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/**
 * A file of blocks that only this process can reach, and that goes with it. It is read through
 * memory mappings, so a read of what the system has cached needs no system call. It is written with
 * system calls, so that a full disk is an exception.
 */
public final class Spool implements Closeable {
  static final int BLOCK_BITS = 16;
  static final int BLOCK = 1 << BLOCK_BITS;

  private static final int WINDOW_BITS = 28;
  private static final int WINDOW = 1 << WINDOW_BITS;

  private final Path folder;
  private final RandomAccessFile file;

  /** Of a descriptor of its own, since an interrupt closes it. */
  private final FileChannel mappings;

  private final IntArrayList free = new IntArrayList();
  private ByteBuffer[] windows = new ByteBuffer[0];
  private int blocks;

  public Spool(Path folder) throws IOException {
    this.folder = folder;
    Path path = Files.createTempFile(folder, "millrace-", ".spool");
    file = new RandomAccessFile(path.toFile(), "rw");
    mappings = FileChannel.open(path, StandardOpenOption.READ);
    Files.delete(path);
  }

  /** Stores at most a block's bytes, and returns the block's number. */
  int write(byte[] bytes, int from, int length) {
    int block = free.isEmpty() ? blocks++ : free.popInt();
    long address = (long) block << BLOCK_BITS;
    try {
      if (address >> WINDOW_BITS == windows.length) {
        file.setLength(address + WINDOW);
        ByteBuffer window = mappings.map(FileChannel.MapMode.READ_ONLY, address, WINDOW);
        windows = ObjectArrays.concat(windows, window.order(ByteOrder.LITTLE_ENDIAN));
      }
      file.seek(address);
      file.write(bytes, from, length);
    } catch (IOException e) {
      throw new UncheckedIOException(
          "Could not write the job's keys to %s (%s). Make room there, or move it: it lies in --state-dir, or on a cluster in io.tmp.dirs."
              .formatted(folder, e),
          e);
    }
    return block;
  }

  void free(int block) {
    free.add(block);
  }

  /** How many blocks are in use. */
  int size() {
    return blocks - free.size();
  }

  private ByteBuffer window(long address) {
    return windows[(int) (address >> WINDOW_BITS)];
  }

  long getLong(long address) {
    return window(address).getLong((int) address & (WINDOW - 1));
  }

  /** Reads bytes that lie in one block. */
  void read(long address, int length, Bytes out) {
    int at = out.extend(length);
    window(address).get((int) address & (WINDOW - 1), out.array(), at, length);
  }

  /** Brings the first addresses into the processor's cache. The result means nothing. */
  long touch(long[] addresses, int count) {
    long sum = 0;
    for (int i = 0; i < count; i++) {
      sum += window(addresses[i]).get((int) addresses[i] & (WINDOW - 1));
    }
    return sum;
  }

  /** The mappings last until they are collected, and would keep the disk's space so long. */
  @Override
  public void close() throws IOException {
    windows = new ByteBuffer[0];
    try (file;
        mappings) {
      file.setLength(0);
    }
  }
}
