package io.millrace.connectors.kafka.feed;

/** How the values of a topic's records are written. */
public enum Format {
  JSON,
  DEBEZIUM_JSON,
  AVRO
}
