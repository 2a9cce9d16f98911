/** The table of a stream of JSON events, whose columns follow a schema or the events themselves. */
@NullMarked
package io.millrace.connectors.kafka.event;

import org.jspecify.annotations.NullMarked;
