/** How a table is filled from Kafka, as the user described it. */
@NullMarked
package io.millrace.connectors.kafka.feed;

import org.jspecify.annotations.NullMarked;
