package io.millrace.job.state;

import java.util.Collection;
import org.apache.flink.state.rocksdb.RocksDBOptionsFactory;
import org.rocksdb.ColumnFamilyOptions;
import org.rocksdb.DBOptions;

/**
 * Has RocksDB compact less often. Each checkpoint leaves a file, and what a compaction writes is
 * uploaded again.
 */
public final class Compaction implements RocksDBOptionsFactory {
  private static final long serialVersionUID = 1L;
  private static final int FILES = 16;

  @Override
  public DBOptions createDBOptions(DBOptions options, Collection<AutoCloseable> handles) {
    return options;
  }

  @Override
  public ColumnFamilyOptions createColumnOptions(
      ColumnFamilyOptions options, Collection<AutoCloseable> handles) {
    return options
        .setLevel0FileNumCompactionTrigger(FILES)
        .setLevel0SlowdownWritesTrigger(3 * FILES)
        .setLevel0StopWritesTrigger(4 * FILES);
  }
}
