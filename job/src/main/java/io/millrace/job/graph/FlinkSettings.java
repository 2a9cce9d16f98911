package io.millrace.job.graph;

import io.millrace.connectors.row.Refusal;
import io.millrace.job.pipeline.Pipeline;
import io.millrace.job.state.Compaction;
import java.time.Duration;
import java.util.List;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.ExternalizedCheckpointRetention;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.configuration.RestartStrategyOptions;
import org.apache.flink.configuration.StateBackendOptions;
import org.apache.flink.core.execution.CheckpointingMode;
import org.apache.flink.state.rocksdb.RocksDBConfigurableOptions;
import org.apache.flink.state.rocksdb.RocksDBOptions;
import org.rocksdb.CompactionStyle;
import org.rocksdb.CompressionType;

/**
 * The Flink settings that the job needs. What the user has set stays, unless it breaks the promise.
 */
public final class FlinkSettings {
  /** Divides evenly among most parallelisms. A savepoint fixes it. */
  private static final int KEY_GROUPS = 720;

  private final ReadableConfig given;
  private final Configuration needed = new Configuration();

  private FlinkSettings(ReadableConfig given) {
    this.given = given;
  }

  /** The settings to add to those that are given. */
  public static Configuration of(Pipeline pipeline, ReadableConfig given) {
    FlinkSettings settings = new FlinkSettings(given);
    settings.require(
        CheckpointingOptions.CHECKPOINTING_CONSISTENCY_MODE, CheckpointingMode.EXACTLY_ONCE);
    settings.require(CheckpointingOptions.ENABLE_UNALIGNED, false);
    settings.require(CheckpointingOptions.MAX_CONCURRENT_CHECKPOINTS, 1);
    if (!given.get(PipelineOptions.PARALLELISM_OVERRIDES).isEmpty()) {
      throw new Refusal(
          "Millrace routes rows by one parallelism for all its operators. Remove "
              + PipelineOptions.PARALLELISM_OVERRIDES.key()
              + ", and turn off any autoscaler.");
    }
    settings.needed.set(CheckpointingOptions.CHECKPOINTING_INTERVAL, pipeline.checkpointInterval());
    settings.needed.set(PipelineOptions.GENERIC_TYPES, false);
    settings.preferDefaults(pipeline);
    return settings.needed;
  }

  private void preferDefaults(Pipeline pipeline) {
    prefer(PipelineOptions.NAME, "Millrace " + pipeline.name());
    prefer(PipelineOptions.MAX_PARALLELISM, KEY_GROUPS);
    prefer(PipelineOptions.AUTO_WATERMARK_INTERVAL, Duration.ZERO);
    prefer(StateBackendOptions.STATE_BACKEND, "rocksdb");
    prefer(CheckpointingOptions.INCREMENTAL_CHECKPOINTS, true);
    prefer(
        CheckpointingOptions.EXTERNALIZED_CHECKPOINT_RETENTION,
        ExternalizedCheckpointRetention.RETAIN_ON_CANCELLATION);
    prefer(RestartStrategyOptions.RESTART_STRATEGY, "exponential-delay");
    prefer(
        RestartStrategyOptions.RESTART_STRATEGY_EXPONENTIAL_DELAY_INITIAL_BACKOFF,
        Duration.ofMillis(250));
    prefer(
        RestartStrategyOptions.RESTART_STRATEGY_EXPONENTIAL_DELAY_MAX_BACKOFF,
        Duration.ofSeconds(15));
    prefer(
        RestartStrategyOptions.RESTART_STRATEGY_EXPONENTIAL_DELAY_RESET_BACKOFF_THRESHOLD,
        Duration.ofMinutes(1));
    prefer(RocksDBOptions.OPTIONS_FACTORY, Compaction.class.getName());
    // Each checkpoint's file spans every key group, so levels would be rewritten whole, and often.
    prefer(RocksDBConfigurableOptions.COMPACTION_STYLE, CompactionStyle.UNIVERSAL);
    prefer(RocksDBConfigurableOptions.USE_BLOOM_FILTER, true);
    // A large file's whole index or filter does not stay in the cache, and each read loads it anew.
    prefer(RocksDBOptions.USE_PARTITIONED_INDEX_FILTERS, true);
    prefer(
        RocksDBConfigurableOptions.COMPRESSION_PER_LEVEL, List.of(CompressionType.LZ4_COMPRESSION));
  }

  private <T> void prefer(ConfigOption<T> option, T value) {
    if (given.getOptional(option).isEmpty()) {
      needed.set(option, value);
    }
  }

  private <T> void require(ConfigOption<T> option, T value) {
    T set = given.getOptional(option).orElse(value);
    if (!set.equals(value)) {
      throw new Refusal(
          "Flink's %s is %s, with which rows could be lost or doubled. Submit the job with -D%s=%s."
              .formatted(option.key(), set, option.key(), value));
    }
    needed.set(option, value);
  }
}
