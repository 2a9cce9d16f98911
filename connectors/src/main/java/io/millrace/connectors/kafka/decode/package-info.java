/** Turns a Kafka record into a row, or says why it cannot be one. */
@NullMarked
package io.millrace.connectors.kafka.decode;

import org.jspecify.annotations.NullMarked;
