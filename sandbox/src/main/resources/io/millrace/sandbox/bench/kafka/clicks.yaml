name: %1$s
clickhouse:
  url: ${CLICKHOUSE_URL}
  database: %1$s
kafka:
  bootstrap-servers: ${KAFKA_BOOTSTRAP_SERVERS}
tables:
  clicks:
    kafka: ${KAFKA_TOPIC}
    %2$s
    columns:
      uuid: UUID
      user_id: Int64
      page: String
      count: Int32
      revision: Int32
      clicked_at: DateTime64(3, 'UTC')
