# Every stream of a stream config, each in a table of its own, with proof that its periods are complete.
# `./millrace demo` runs this file. The variables are those that `./millrace sandbox` writes.
name: wiki

kafka:
  bootstrap-servers: ${KAFKA_BOOTSTRAP_SERVERS}
clickhouse:
  url: ${CLICKHOUSE_URL}
  database: wiki

streams:
  config: streams/config.json
  schemas: streams/schemas/
  refresh: 1s # These two are short for the demo's sake. The defaults are 30s and 1h.
  period: 10s
