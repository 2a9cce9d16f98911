/** The workloads whose source is a Kafka topic, and the tools that are timed on them. */
@NullMarked
package io.millrace.sandbox.bench.kafka;

import org.jspecify.annotations.NullMarked;
