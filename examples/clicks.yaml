# Clicks from Kafka, with only the first of each uuid kept. The table needs no FINAL.
# `./millrace demo` runs this file. The variables are those that `./millrace sandbox` writes.
#
#   {"uuid": "3fa", "count": 17, "tsString": "2025-01-01T00:00:17Z"}
name: clicks

kafka:
  bootstrap-servers: ${KAFKA_BOOTSTRAP_SERVERS}
clickhouse:
  url: ${CLICKHOUSE_URL}
  database: web

tables:
  clicks:
    kafka: events
    mode: dedup
    key: [uuid]
    columns:
      uuid: String
      count: Int32
      ts: {type: DateTime64(3), from: tsString}
