package io.millrace.connectors.postgres;

import io.millrace.connectors.postgres.catalog.PostgresServer;
import io.millrace.connectors.postgres.catalog.Slot;
import io.millrace.connectors.postgres.feed.Selection;
import io.millrace.connectors.postgres.load.LoadBook;
import io.millrace.connectors.row.Element;
import io.millrace.connectors.row.Epochs;
import java.util.List;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.cdc.connectors.base.config.JdbcSourceConfig;
import org.apache.flink.cdc.connectors.base.source.assigner.state.PendingSplitsState;
import org.apache.flink.cdc.connectors.base.source.jdbc.JdbcIncrementalSource;
import org.apache.flink.cdc.connectors.base.source.meta.split.SourceSplitBase;
import org.apache.flink.cdc.connectors.base.source.reader.IncrementalSourceReader;
import org.apache.flink.cdc.connectors.base.source.reader.IncrementalSourceReaderContext;
import org.apache.flink.cdc.connectors.postgres.source.config.PostgresSourceConfigFactory;
import org.apache.flink.cdc.connectors.postgres.source.offset.PostgresOffsetFactory;
import org.apache.flink.core.io.SimpleVersionedSerializer;

/**
 * Emits versioned rows for each feed, with the floor and the sweep of each load, and marks. It
 * makes the pipeline's publication, and on a start without state its slot.
 */
public final class PostgresSource extends JdbcIncrementalSource<Element> {
  private static final long serialVersionUID = 1L;

  private final PostgresServer server;
  private final String pipeline;
  private final Selection selection;
  private final Epochs epochs;

  public PostgresSource(
      PostgresServer server, String pipeline, Selection selection, Epochs epochs) {
    this(cdcConfig(server, pipeline), server, pipeline, selection, epochs);
  }

  private PostgresSource(
      PostgresSourceConfigFactory config,
      PostgresServer server,
      String pipeline,
      Selection selection,
      Epochs epochs) {
    super(config, null, new PostgresOffsetFactory(), new FeedDialect(config.create(0)));
    this.server = server;
    this.pipeline = pipeline;
    this.selection = selection;
    this.epochs = epochs;
  }

  /** This goes into the job graph, so it gets no password. Flink CDC never connects with it. */
  private static PostgresSourceConfigFactory cdcConfig(PostgresServer server, String pipeline) {
    PostgresSourceConfigFactory config = new PostgresSourceConfigFactory();
    config.hostname(server.address()).username(server.user()).password("");
    config.database("");
    config.decodingPluginName("pgoutput");
    config.slotName(Slot.nameFor(pipeline));
    return config;
  }

  @Override
  public Boundedness getBoundedness() {
    return Boundedness.CONTINUOUS_UNBOUNDED;
  }

  @Override
  public TypeInformation<Element> getProducedType() {
    return Element.TYPE;
  }

  @Override
  public IncrementalSourceReader<Element, JdbcSourceConfig> createReader(
      SourceReaderContext context) {
    PostgresReader.Parts parts =
        new PostgresReader.Parts(
            new IncrementalSourceReaderContext(context),
            configFactory.create(context.getIndexOfSubtask()),
            sourceSplitSerializer,
            dataSourceDialect);
    return new PostgresReader(
        parts,
        new PostgresEmitter(),
        new Fetchers(server, pipeline, selection, context.currentParallelism()),
        selection,
        epochs);
  }

  @Override
  public SplitEnumerator<SourceSplitBase, PendingSplitsState> createEnumerator(
      SplitEnumeratorContext<SourceSplitBase> context) {
    return restoreEnumerator(
        context, new EnumeratorState(new LoadBook(), List.of(StreamOffset.START.toSplit())));
  }

  @Override
  public SplitEnumerator<SourceSplitBase, PendingSplitsState> restoreEnumerator(
      SplitEnumeratorContext<SourceSplitBase> context, PendingSplitsState state) {
    return new PostgresEnumerator(context, server, (EnumeratorState) state);
  }

  @Override
  public SimpleVersionedSerializer<PendingSplitsState> getEnumeratorCheckpointSerializer() {
    return new EnumeratorState.Serializer(sourceSplitSerializer);
  }
}
